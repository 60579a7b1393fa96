"""What a reply cost. An unknown price is None, never 0."""

import re
import time
from functools import lru_cache
from typing import Any

from loop.records.budget import Budget
from loop.records.calls import LOCAL, OWN, Usage, split_model

_PRICED_AS = {"claude-sonnet-5-6": "claude-sonnet-5-5", "claude-opus-5-6": "claude-opus-5-5"}
"""Models that are newer than genai-prices' table, and cost what an older one does."""
_SELLERS = {r"(\w+\.)?anthropic\.": "aws", "claude-": "anthropic", "gemini-": "google"}
"""Names that tell who bills for the model, whichever API serves it."""


def cost(model: str, usage: Usage, budget: Budget, served: str | None = None) -> float | None:
    """US dollars: by the user's own prices, as the service reported, or by the published prices.

    `served` is the model that the reply names, which is all that a deployment or a user's own
    model object can be priced by.
    """
    provider, name = split_model(model)
    hosted = provider not in (LOCAL, OWN)
    counted = usage.input_tokens if hosted else usage.tokens
    if counted and budget.input_price is not None and budget.output_price is not None:
        spent = usage.input_tokens * budget.input_price + usage.output_tokens * budget.output_price
        return spent / 1e6
    if usage.cost is not None or not counted:
        return usage.cost
    seller = provider if hosted else None
    usd = published(str(served), usage, seller) if served else None
    return published(name, usage, seller) if usd is None and hosted else usd


def published(name: str, usage: Usage, seller: str | None = None) -> float | None:
    """The list price of some usage. `name` may begin with its provider.

    genai-prices' own sum, which knows of many more units, would cost more than parsing the reply.
    """
    prices = _listed(name[:200], seller, time.time() // 600)
    if not (prices and prices.input_mtok is not None and prices.output_mtok is not None):
        return None
    fresh = usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens
    parts = [
        (fresh, prices.input_mtok),
        (usage.cached_tokens, prices.cache_read_mtok or prices.input_mtok),
        (usage.cache_write_tokens, prices.cache_write_mtok or prices.input_mtok),
        (usage.output_tokens, prices.output_mtok),
    ]
    if any(tokens < 0 for tokens, _ in parts):
        return None
    return float(sum(tokens * _rate(price, usage) for tokens, price in parts) / 10**6)


def _rate(price: Any, usage: Usage) -> Any:
    """Some models charge more for all tokens once the prompt is longer than a tier's start."""
    reached = [
        each.price for each in getattr(price, "tiers", ()) if usage.input_tokens > each.start
    ]
    return reached[-1] if reached else getattr(price, "base", price)


@lru_cache(maxsize=64)
def _listed(name: str, seller: str | None, _period: float) -> Any:
    """A model's prices, or None. They are looked up again in each period, as some are dated."""
    import genai_prices  # Half a second, which a local run need not spend.

    name = re.sub(r"^(anthropic|openai|google)[:/]", "", name)
    seller = next((who for start, who in _SELLERS.items() if re.match(start, name)), seller)
    older = next((name.replace(*pair) for pair in _PRICED_AS.items() if pair[0] in name), name)
    for each in dict.fromkeys([name, older]):
        try:
            found = genai_prices.calc_price(genai_prices.Usage(), each, provider_id=seller)
        except LookupError:
            continue
        return found.model_price
    return None
