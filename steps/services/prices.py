"""What tokens cost: the user's own price, else the genai-prices table."""

import math

from steps.calls import Usage
from steps.settings.text import Price


def cost(provider: str, model: str, usage: Usage, override: Price | None = None) -> int | None:
    """In millionths of a dollar, or None when the model has no known price."""
    if override:
        cached = override.input if override.cached is None else override.cached
        fresh = usage.input - usage.cached
        return math.ceil(
            fresh * override.input + usage.cached * cached + usage.output * override.output
        )
    import genai_prices  # Slow to import, and not needed while nothing is bought.

    counts = genai_prices.Usage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cached,
        cache_write_tokens=usage.cache_written,
    )
    try:
        price = genai_prices.calc_price(counts, model, provider_id=provider)
    except (LookupError, ValueError):
        return None
    return math.ceil(price.total_price * 1_000_000)
