"""Covers from OpenAI's image API."""

import base64
import binascii
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from steps.calls import Call, Reply, Service, Usage
from steps.errors import InputError
from steps.services import http, openai, prices
from steps.settings.text import Image, Price

MODEL = "gpt-image-2.6-flare"
PRICE = Price(input=5, output=30)  # Of the gpt-image-2 family, which the price table lacks.
USUAL_TOKENS = {"low": 200, "medium": 400, "high": 1400, "xhigh": 3000, "max": 5500}
USUAL_PIXELS = 1536 * 1024


@dataclass(frozen=True)
class Painter:
    settings: Image

    @property
    def model(self) -> str:
        return self.settings.model or MODEL

    def check(self) -> None:
        self._headers()
        self.estimate()
        width, height = self._size()
        fits = 655_360 <= width * height <= 8_294_400 and max(width, height) <= 3840
        if width % 16 or height % 16 or not fits or not 1 / 3 <= width / height <= 3:
            raise InputError(
                f"OpenAI cannot draw `image.size` {self.settings.size}. Use multiples of 16 that "
                "make 0.66 to 8.3 megapixels, such as 1536x864."
            )

    def _size(self) -> tuple[int, int]:
        width, height = self.settings.size.split("x")
        return int(width), int(height)

    def estimate(self) -> int:
        width, height = self._size()
        scale = max(1, width * height / USUAL_PIXELS)
        return self._price(Usage(200, round(USUAL_TOKENS[self.settings.quality] * scale)))

    def _price(self, usage: Usage) -> int:
        known = self.settings.price or (PRICE if self.model.startswith("gpt-image-2") else None)
        if (cost := prices.cost("openai", self.model, usage, known)) is None:
            raise InputError(
                f"No price is known for the model `{self.model}`. Give its USD per million tokens "
                "under [image] in pseo.toml: price = { input = 5.0, output = 30.0 }."
            )
        return cost

    def call(self, prompt: str) -> Call[bytes]:
        settings = self.settings
        body = {"prompt": prompt, "size": settings.size, "quality": settings.quality}
        service = Service(
            "openai images",
            settings.base_url or openai.BASE_URL,
            settings.concurrency or 64,
            settings.per_minute,
        )
        # The API takes no cap on an image's tokens, so the reservation is a wide margin.
        worst = 3 * self.estimate() + self._price(Usage(len(prompt.encode())))
        send = partial(self._send, service, body)
        return Call(service, self.model, body, send, _picture, worst, purpose="image")

    def _headers(self) -> dict[str, str]:
        variable = self.settings.api_key_env
        variable = openai.KEY_VARIABLE if variable is None else variable
        return (
            {"Authorization": f"Bearer {http.secret(variable, 'image.api_key_env')}"}
            if variable
            else {}
        )

    def _send(self, service: Service, body: dict[str, str]) -> Reply:
        response = http.send(
            service.name,
            "POST",
            f"{service.address}/images/generations",
            seconds=self.settings.timeout_seconds,
            headers=self._headers(),
            json={"model": self.model, **body, "output_format": "webp", "output_compression": 85},
        )
        openai.raise_for_error(service.name, response)
        usage = None
        match openai.json_object(response.content):
            case {"usage": {"input_tokens": int(sent), "output_tokens": int(drawn)}}:
                usage = Usage(sent, drawn)
        cost = self._price(usage) if usage else None
        return Reply(response.content, cost, 0, usage, response.headers.get("x-request-id"))


def _picture(body: bytes) -> bytes:
    match openai.json_object(body):
        case {"data": [{"b64_json": str(encoded)}, *_]}:
            with suppress(binascii.Error):
                return base64.b64decode(encoded)
    raise openai.unreadable("openai images")
