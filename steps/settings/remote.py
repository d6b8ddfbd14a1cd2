"""[remote]."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from steps.settings.base import Address, Table
from steps.settings.publish import BUCKET


def _place(value: str) -> str:
    value = re.sub(f"(?i)^{BUCKET}", BUCKET, value.strip())
    if "://" in value and not re.fullmatch(rf"{BUCKET}[\w.-]+(?:/[^?#]*)?", value):
        raise ValueError("must be a folder, or look like s3://bucket/prefix, with no key in it")
    return value.rstrip("/") or value


class RemoteSettings(Table):
    url: Annotated[str, AfterValidator(_place)] = ""
    endpoint_url: Address | None = None
    lease_seconds: float = Field(60, ge=1, le=3600)
