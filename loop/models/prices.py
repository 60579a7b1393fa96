"""What a reply cost. An unknown price is None, never 0."""

from loop.records.budget import Budget
from loop.records.calls import Usage, split_model


def cost(model: str, usage: Usage, budget: Budget) -> float | None:
    """US dollars: by the user's own prices, as the model reported, or by genai-prices."""
    if usage.tokens and budget.input_price is not None and budget.output_price is not None:
        spent = usage.input_tokens * budget.input_price + usage.output_tokens * budget.output_price
        return spent / 1e6
    provider, name = split_model(model)
    if usage.cost is not None or not usage.tokens or provider not in ("anthropic", "openai"):
        return usage.cost

    import genai_prices  # Half a second, which a local run need not spend.

    tokens = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        cache_read_tokens=usage.cached_tokens,
        output_tokens=usage.output_tokens,
    )
    try:
        return float(genai_prices.calc_price(tokens, name, provider_id=provider).total_price)
    except (LookupError, ValueError):
        return None
