"""Token counts as services report them, which may be missing, negative or not numbers."""

import math
from typing import Any

from loop.records.calls import Call, Usage

_CHARACTERS_A_TOKEN = 4


def count(fields: object, key: str) -> int | None:
    """A count that can be believed, or None."""
    value: Any = fields.get(key) if isinstance(fields, dict) else None
    return int(value) if type(value) in (int, float) and 0 <= value < 10**9 else None


def amount(fields: object, key: str) -> float | None:
    """A sum of money that can be believed, or None."""
    value: Any = fields.get(key) if isinstance(fields, dict) else None
    return float(value) if type(value) in (int, float) and 0 <= value < 10**6 else None


def estimate(call: Call, known: Usage, written: int) -> Usage:
    """For a stream that broke after `written` characters, which are billed all the same."""
    return known.model_copy(
        update={
            "input_tokens": known.input_tokens or _tokens(len(call.prompt)),
            "output_tokens": max(known.output_tokens, _tokens(written)),
            "estimated": True,
        }
    )


def seems_cut(call: Call, usage: Usage) -> bool:
    """Whether the server counted fewer tokens than any tokenizer makes of this prompt.

    No server's context is under 1,024 tokens, so a smaller count is only a wrong one.
    """
    return 1024 <= usage.input_tokens < len(call.prompt) / (1.5 * _CHARACTERS_A_TOKEN)


def _tokens(characters: int) -> int:
    return math.ceil(characters / _CHARACTERS_A_TOKEN)
