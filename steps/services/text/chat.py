"""OpenAI's chat completions, which most other servers copy."""

import re
from dataclasses import dataclass, field
from typing import Any

import httpx
from pydantic import BaseModel, Field, ValidationError

from steps.calls import Usage
from steps.errors import PassingFault, RejectedReply
from steps.services import openai
from steps.services.text.api import Question, Request
from steps.settings.text import Model

# OpenAI's own models, by name. Other servers know none of these parameters.
OPENAI_MODEL = re.compile(r"gpt-\d|o\d")
BILLS_CACHE_WRITES = re.compile(r"gpt-(5\.[6-9]|[6-9])")
LOWEST_EFFORT = {r"gpt-6.*-(luna|terra)|gpt-5\.\d": "none", r"gpt-[5-9]|o\d": "low"}


class Details(BaseModel):
    cached_tokens: int | None = Field(None, ge=0)
    cache_write_tokens: int | None = Field(None, ge=0)
    reasoning_tokens: int | None = Field(None, ge=0)


class Tokens(BaseModel):
    prompt_tokens: int = Field(gt=0)
    completion_tokens: int = Field(ge=0)
    total_tokens: int | None = None
    prompt_tokens_details: Details | None = None
    completion_tokens_details: Details | None = None


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class Choice(BaseModel):
    message: Message
    finish_reason: str | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)


@dataclass(frozen=True)
class Chat:
    options: dict[str, Any] = field(default_factory=dict)

    def request(self, model: str, settings: Model, key: str, question: Question) -> Request:
        limit = "max_completion_tokens" if OPENAI_MODEL.match(model) else "max_tokens"
        lowest = next((e for name, e in LOWEST_EFFORT.items() if re.match(name, model)), None)
        body: dict[str, Any] = {
            "model": model,
            "messages": [{"role": "user", "content": question.prompt}],
            limit: question.max_tokens,
            **self.options,
        }
        if settings.temperature is not None:
            body["temperature"] = settings.temperature
        if effort := lowest if settings.reasoning_effort is None else settings.reasoning_effort:
            body["reasoning_effort"] = effort
        if BILLS_CACHE_WRITES.match(model):  # Our prompts are one-offs, so caching only costs.
            body["prompt_cache_options"] = {"mode": "explicit"}
        if schema := question.schema:
            strict = {"name": schema["title"], "strict": True, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": strict}
        return Request("/chat/completions", {"Authorization": f"Bearer {key}"} if key else {}, body)

    def raise_for_error(self, service: str, response: httpx.Response) -> None:
        openai.raise_for_error(service, response)

    def usage(self, reply: dict[str, Any]) -> Usage | None:
        try:
            tokens = Tokens.model_validate(reply.get("usage"))
        except ValidationError:
            return None
        prompt = tokens.prompt_tokens_details or Details.model_construct()
        completion = tokens.completion_tokens_details or Details.model_construct()
        # Some servers leave thinking out of completion_tokens, though they bill it.
        output = max(tokens.completion_tokens, (tokens.total_tokens or 0) - tokens.prompt_tokens)
        return Usage(
            tokens.prompt_tokens,
            output,
            prompt.cached_tokens or 0,
            prompt.cache_write_tokens or 0,
            completion.reasoning_tokens or output - tokens.completion_tokens,
        )

    def text(self, service: str, reply: dict[str, Any], question: Question) -> str:
        if reply.get("error"):
            raise PassingFault(f"{service} sent an error: {str(reply['error'])[:300]}")
        try:
            choice = Completion.model_validate(reply).choices[0]
        except ValidationError:
            raise openai.unreadable(service) from None
        if choice.finish_reason == "error":
            raise PassingFault(f"{service} failed in the middle of a reply.")
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise RejectedReply(f"The model refused: {choice.message.refusal or 'content filter'}")
        # Plain prose is cut back to its last whole sentence by whoever asked for it.
        if choice.finish_reason == "length" and question.schema:
            raise RejectedReply(
                f"The reply was cut off at {question.max_tokens:,} tokens. Raise "
                '`text.max_output_tokens`, or set `write.mode = "sections"`.'
            )
        if question.schema and not (choice.message.content or "").strip():
            raise RejectedReply("The model's reply was empty.")
        return choice.message.content or ""
