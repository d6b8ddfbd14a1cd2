"""[text], [write] and [image]."""

from typing import Annotated, Literal

from pydantic import Field

from steps.settings.base import Address, Table

Purpose = Literal["write", "review", "repair"]
# Empty means that the server takes no key.
KeyVariable = Annotated[str, Field(pattern=r"^([A-Za-z_][A-Za-z0-9_]*)?$")]


class Price(Table):
    """USD per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached: float | None = Field(default=None, ge=0)


class Connection(Table):
    """None means the provider's own default."""

    base_url: Address | None = None
    model: str | None = Field(default=None, min_length=1)
    api_key_env: KeyVariable | None = None
    price: Price | None = None
    timeout_seconds: float = Field(default=300, gt=0)
    concurrency: int | None = Field(default=None, ge=1)
    per_minute: float | None = Field(default=None, gt=0)


class Model(Connection):
    provider: Literal["openai", "builtin"] = "openai"
    max_output_tokens: int | None = Field(default=None, ge=16)
    temperature: float | None = Field(default=None, ge=0, le=2)
    reasoning_effort: str | None = None

    def identity(self, purpose: Purpose) -> dict[str, object]:
        """Stage inputs: the keys that change what the model says, not how it is reached."""
        return self.chosen(
            f"text.{purpose}", "provider", "model", "temperature", "reasoning_effort"
        )


class Text(Model):
    write: Model = Model.model_construct()
    review: Model = Model.model_construct()
    repair: Model = Model.model_construct()

    def for_call(self, purpose: Purpose) -> Model:
        override: Model = getattr(self, purpose)
        shared = self.model_fields_set & Model.model_fields.keys()
        if "provider" in override.model_fields_set and override.provider != self.provider:
            shared = set()  # One provider's address and key must never be used for another.
        elif override.model not in (None, self.model):
            shared.discard("price")
        values = {key: getattr(self, key) for key in shared}
        values |= {key: getattr(override, key) for key in override.model_fields_set}
        return Model.model_construct(**values)


class Write(Table):
    mode: Literal["whole", "sections"] | None = None  # None: sections for the built-in model.


class Image(Connection):
    provider: Literal["card", "openai"] = "card"
    size: str = Field(default="1536x864", pattern=r"^\d+x\d+$")
    quality: Literal["low", "medium", "high", "xhigh", "max"] = "medium"
    after_review: bool = False
