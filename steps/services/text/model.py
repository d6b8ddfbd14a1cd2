"""One configured model: its calls and their prices."""

import json
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from steps.calls import Call, Reply, Service, Usage
from steps.errors import InputError
from steps.services import http, prices
from steps.services.openai import json_object
from steps.services.text import builtin
from steps.services.text.api import Question
from steps.services.text.providers import PROVIDERS, Provider
from steps.settings.text import Model

# No tokenizer averages fewer bytes a token than this on prose, in any language.
LEAST_BYTES_A_TOKEN = 2


@dataclass(frozen=True)
class TextModel:
    settings: Model
    root: Path  # A model file is named from here.

    @property
    def provider(self) -> Provider:
        return PROVIDERS[self.settings.provider]

    @property
    def name(self) -> str:
        return self.settings.model or self.provider.model

    @property
    def is_builtin(self) -> bool:
        return self.settings.provider == "builtin"

    def check(self) -> None:
        self._key()
        self.estimate(1, 1)
        if self.is_builtin:
            builtin.check(self.name, self.root)

    def prepare(self) -> None:
        if self.is_builtin:
            builtin.server(self.name, self.root)

    def estimate(self, input_tokens: int, output_tokens: int) -> int:
        return _estimate(self, input_tokens, output_tokens)

    def price(self, usage: Usage) -> int:
        if self.provider.free and not self.settings.price:
            return 0
        cost = prices.cost(self.settings.provider, self.name, usage, self.settings.price)
        if cost is None:
            raise InputError(
                f"No price is known for the model `{self.name}`, so no budget could hold. Check "
                "the name, or give its USD per million tokens under [text] in pseo.toml: "
                "price = { input = 2.0, output = 10.0 }. A free server's price is 0."
            )
        return cost

    def call(self, question: Question) -> Call[str]:
        settings, provider = self.settings, self.provider
        size = len(question.prompt.encode()) + len(json.dumps(question.schema))
        most_input = size // LEAST_BYTES_A_TOKEN + 50
        identity = {
            "prompt": question.prompt,
            "schema": question.schema and question.schema["title"],
            "variant": question.variant,
            "temperature": settings.temperature,
            "reasoning_effort": settings.reasoning_effort,
        }
        return Call(
            Service(
                settings.provider,
                settings.base_url or provider.base_url,
                settings.concurrency or provider.concurrency,
                settings.per_minute,
            ),
            self.name,
            {name: value for name, value in identity.items() if value is not None},
            partial(self._send, question),
            lambda body: provider.api.text(settings.provider, json_object(body), question),
            self.price(Usage(most_input, question.max_tokens, cache_written=most_input)),
            purpose=question.purpose,
            round=question.round,
        )

    def _key(self) -> str:
        variable = self.settings.api_key_env
        variable = self.provider.key_variable if variable is None else variable
        return http.secret(variable, "text.api_key_env") if variable and not self.is_builtin else ""

    def _send(self, question: Question) -> Reply:
        settings, api = self.settings, self.provider.api
        address, key = settings.base_url or self.provider.base_url, self._key()
        if self.is_builtin:
            address, key = builtin.server(self.name, self.root)
        path, headers, body = api.request(self.name, settings, key, question)
        response = http.send(
            settings.provider,
            "POST",
            address + path,
            seconds=settings.timeout_seconds,
            headers=headers,
            json=body,
        )
        api.raise_for_error(settings.provider, response)
        reply = json_object(response.content)
        usage = api.usage(reply)
        cost = self.price(usage) if usage else None if self.estimate(1, 1) else 0
        request_id = response.headers.get("x-request-id") or reply.get("id")
        return Reply(response.content, cost, usage=usage, request_id=request_id and str(request_id))


@lru_cache(maxsize=256)
def _estimate(model: TextModel, input_tokens: int, output_tokens: int) -> int:
    return model.price(Usage(input_tokens, output_tokens))
