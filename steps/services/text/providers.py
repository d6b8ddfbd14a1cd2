"""What differs between providers, as data."""

from dataclasses import dataclass

from steps.services import openai
from steps.services.text.api import Api
from steps.services.text.chat import Chat


@dataclass(frozen=True)
class Provider:
    api: Api
    base_url: str
    model: str
    key_variable: str = ""
    free: bool = False
    concurrency: int = 256


# Without these, a small model soon repeats one sentence for ever.
SMALL_MODEL_SAMPLING = {"temperature": 0.5, "repeat_penalty": 1.05, "dry_multiplier": 0.8}

PROVIDERS = {
    "openai": Provider(Chat(), openai.BASE_URL, "gpt-6.2-sol", openai.KEY_VARIABLE),
    "builtin": Provider(
        Chat(SMALL_MODEL_SAMPLING | {"chat_template_kwargs": {"enable_thinking": False}}),
        "",
        "HuggingFaceTB/SmolLM2-360M-Instruct",
        free=True,
        concurrency=1,
    ),
}
