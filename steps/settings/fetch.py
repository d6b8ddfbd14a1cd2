"""[fetch]."""

from typing import Annotated

from pydantic import AfterValidator, Field

from steps.settings.base import Table


def _host(value: str) -> str:
    if not value or any(sign in value for sign in "/* "):
        raise ValueError('must be a host, such as "wiki.internal" or "127.0.0.1:8080"')
    return value.lower()


class Fetch(Table):
    pages: int = Field(6, ge=1, le=20)
    allow_hosts: tuple[Annotated[str, AfterValidator(_host)], ...] = ()
    per_host: int = Field(4, ge=1, le=512)
    seconds: float = Field(20.0, gt=0, le=3600)
    slow_seconds: float = Field(4.0, gt=0, le=3600)
    use_proxy: bool = False
