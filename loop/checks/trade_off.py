"""Do the totals of two plans show a real trade-off?"""

from decimal import Decimal

from loop.checks.limits import Taken
from loop.checks.rules import Rules
from loop.checks.totals import ZERO, totals

MOVED = Decimal("0.2")
"""Of the same capabilities, the quantities must change by this share of the larger order.
Moving a tenth of it from one supplier to another does. Ordering a fifth more does not."""


def trade_off(a: Taken, b: Taken, rules: Rules) -> list[str]:
    """The measures on which one plan is clearly better, if each plan is on some."""
    if not (rules.policy.trade_off and rules.request and _really_other(a, b)):
        return []
    share = Decimal(str(rules.policy.trade_off))
    preferred = {name: of.prefer for name, of in rules.request.measures.items() if of.prefer}
    ours, theirs = totals(a, rules.offers, preferred), totals(b, rules.offers, preferred)
    a_wins: dict[str, bool] = {}
    for name, prefer in preferred.items():
        x, y = ours[name], theirs[name]
        if x is not None and y is not None and x != y and abs(x - y) >= share * max(abs(x), abs(y)):
            a_wins[name] = (x < y) == (prefer == "low")
    return list(a_wins) if len(set(a_wins.values())) == 2 else []


def _really_other(a: Taken, b: Taken) -> bool:
    if a.keys() != b.keys():
        return True
    pairs = [(a[cited] or ZERO, b[cited] or ZERO) for cited in a]
    larger = max(sum(x for x, _ in pairs), sum(y for _, y in pairs))
    return bool(pairs) and sum(abs(x - y) for x, y in pairs) >= MOVED * larger
