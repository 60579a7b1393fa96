"""Render the page. Every value is escaped, and its policy allows one style sheet and no more."""

import base64
import hashlib
import json
import re
from datetime import UTC, datetime
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from loop.audit.report.choice import choice
from loop.audit.report.history import attempts
from loop.audit.report.reading import Reading
from loop.records.calls import Usage
from loop.records.text import counted, dollars, listed

# Control characters but white space, marks that reverse text, and what UTF-8 cannot encode.
_ACTIVE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_HUES = 6
_SHADES = (0.2, 0.4, 0.55, 0.7, 0.85, 0.95)


def page(reading: Reading, *, plans_only: bool) -> str:
    """A run's report as HTML."""
    environment, shown = _environment(), choice(reading)
    style = environment.get_template("style.css").render()
    names = dict.fromkeys(role.participant for card in shown.cards for role in card.plan.roles)
    html = environment.get_template("page.html").render(
        run=shown,
        private=None if plans_only else reading,
        attempts={} if plans_only else attempts(reading),
        hues={name: number % _HUES for number, name in enumerate(names)},
        style=style,
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )
    return _ACTIVE.sub("\ufffd", html)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("loop.audit.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "counted": counted,
        "listed": listed,
        "spaced": lambda label: label.replace("_", " "),
        "apart": "{:.2f}".format,
        "shade": lambda distance: sum(distance >= step for step in _SHADES),
        "json": lambda data, indent=None: json.dumps(data, ensure_ascii=False, indent=indent),
        "when": _when,
        "cost": lambda usage: dollars(usage.cost),
        "tokens": _tokens,
    }
    return environment


def _when(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _tokens(usage: Usage) -> str:
    if usage.cost is None and not usage.tokens:
        return "tokens unknown"
    cached = f" ({usage.cached_tokens:,} cached)" if usage.cached_tokens else ""
    return f"{usage.input_tokens:,} tokens in{cached}, {usage.output_tokens:,} out"
