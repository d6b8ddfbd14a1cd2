"""What a text API has to provide, whatever its wire format."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import httpx

from steps.calls import Usage
from steps.settings.text import Model


@dataclass(frozen=True)
class Question:
    prompt: str
    max_tokens: int
    schema: dict[str, Any] | None = None  # Its "title" names it. None asks for plain prose.
    purpose: str = "write"
    round: int = 0
    variant: int = 0  # Asks for another reply to the same prompt.


class Request(NamedTuple):
    path: str
    headers: dict[str, str]
    body: dict[str, Any]


class Api(Protocol):
    def request(self, model: str, settings: Model, key: str, question: Question) -> Request: ...

    def raise_for_error(self, service: str, response: httpx.Response) -> None: ...

    def usage(self, reply: dict[str, Any]) -> Usage | None: ...

    def text(self, service: str, reply: dict[str, Any], question: Question) -> str:
        """Raises for a reply that is no answer: an error, a refusal, or one cut off."""
        ...
