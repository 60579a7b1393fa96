"""Money, percentages and figures in a measure's unit that nothing bears out."""

import re
from collections.abc import Iterator
from decimal import Decimal

from loop.checks.claims.amounts import (
    DAYS_IN,
    Unit,
    next_word,
    unit_after,
)
from loop.checks.claims.derived import Derived
from loop.checks.claims.prices import ABOUT_MONEY, is_price
from loop.checks.claims.prose import (
    AT_LEAST,
    AT_MOST,
    HEDGE,
    ROUGHLY,
    Around,
    Fault,
    Passage,
    any_of,
    clause,
    ending_in,
    sentence,
)
from loop.checks.claims.record import Record
from loop.records.facts import written
from loop.records.figures import Figure, figures
from loop.records.languages import stem
from loop.records.text import words

_THE_REST = any_of("other remain\\w+ rest balance leav(?:es?|ing) left")
_COMPARES = any_of(r"than cheaper dearer faster slower sooner sav(?:es?|ings?) extra premium")

_RATES = "discount commission fee deposit rebate surcharge interest rate"
_RATE = any_of(f"(?:(?!of|in)[a-z-]+_)?(?:{_RATES.replace(' ', '|')}) off on.time")
_RATE_OF = ending_in(f"(?:{_RATES.replace(' ', '|')})_(?:of|is)")

# A plan may propose what it likes, unless it says that these are someone's terms.
_TERMS = any_of("usual standard standing quote[ds]? listed guarantee[ds]? requires existing")
_AIMS = any_of(
    r"aim(?:s|ing)? target(?:s|ing)? goal hop(?:es?|ing) propos\w+ tr(?:y|ies|ying)_to seeks? "
    r"ask(?:s|ing)?(?:_\w+){0,2}_for negotiat\w+_(?:for|towards?) if unless until threshold"
)
_SAMPLES = any_of(
    r"sampl\w+ trials? pilots? prototypes? inspect\w* (?:spot-)?check(?:s|ing)? test(?:s|ing)? "
    r"audits? surveys? random(?:ly)? canary roll(?:s|ed|ing)?_?out traffic"
)
_INSTALMENT = any_of(
    r"up[-\s]?front in_advance (?:up)?on_(?:\w+_)?(?:delivery|order|signing|completion)"
)
_THRESHOLD = ending_in(
    r"(?:any|when|once|keep\w*)_.*(?:above|below|over|under|than|exceeds?|reaches)"
)
_EVENLY = any_of("each_(?:puts?|pays?|covers?) splits? other_half")
_PORTION = ending_in("first every (?:batch|lot|load|shipment|run|crate|box|release)e?s?_of")
_RHYTHM = re.compile(
    r"\S*\s?\w+['’]?s? (?:(?:an?|every) (?:day|week|month|shift|time)|per|in each|at a time)\b"
    r"|\S*\s?\w+['’]?s? (?:before|ahead|early|earlier|later|apart|notice|in advance|buffer)\b",
    re.I,
)
_SUPPLIES = any_of(
    r"deliver\w* ship\w* arriv\w+ suppl(?:y|ies) produc(?:es?|tion) ready lead[-\s]time "
    r"turnaround complet\w+ finish\w* takes? makes? casts? builds? receives?"
)
_PAPERWORK = any_of(
    r"pa(?:ys?|id|yments?) invoic\w+ net review\w* sign\w* confirm\w* approv\w+ report\w* "
    r"meets? calls? places? issues? agrees? holds? keeps? stock reject\w* replac\w+"
)


def unrecorded_figures(passage: Passage, record: Record, derived: Derived) -> Iterator[Fault]:
    """Each figure that is claimed, and is neither on record nor follows from the quantities."""
    text = passage.text
    for figure in figures(text):
        around = clause(text, figure.start, figure.end)
        unit = _claimed_in(passage, figure, around, record)
        if not unit or not figure.values[0] or _is_proposal(figure, unit, around):
            continue
        if not _borne_out(text, figure, unit, record, derived):
            yield _fault(text, figure, unit, record, derived)


def _claimed_in(passage: Passage, figure: Figure, around: Around, record: Record) -> Unit | None:
    """The figure's unit, if it is one in which a plan cannot just pick a number."""
    unit = unit_after(passage.text, figure)
    quote = passage.text[figure.start : figure.end]
    if figure.kind == "fraction":
        priced = ABOUT_MONEY.search(around.both) and not _EVENLY.search(around.both)
        stands_alone = next_word(around.after, 0) in ("", "of", "off", "the", "its", "price")
        return unit if priced and stands_alone else None
    if figure.kind != "plain":
        is_weight = quote.endswith("pounds") and next_word(around.after, 0) == "of"
        return None if is_weight else unit
    if unit.sort == "bare":
        return Unit("money") if record.english and is_price(passage.text, figure) else None
    if not _measures_in(passage.text, figure, unit, record):
        return None
    return unit if unit.sort != "days" or _is_lead_time(passage, around, record) else None


def _measures_in(text: str, figure: Figure, unit: Unit, record: Record) -> list[str]:
    """The measures that a figure is in the unit of. Weeks and months are as good as days."""
    if unit.sort == "count":
        said = stem(next_word(text, figure.end))
        return [
            name
            for name, measure in record.request.measures.items()
            if record.units[name].sort == "count"
            and said in map(stem, words(measure.unit)[:1] or words(name)[-1:])
        ]
    return [
        name
        for name, ours in record.units.items()
        if ours.sort == unit.sort
        and (
            ours.size == unit.size or 1 <= min(ours.size, unit.size) <= unit.size < DAYS_IN["year"]
        )
    ]


def _is_lead_time(passage: Passage, around: Around, record: Record) -> bool:
    """Whether a time is how long supply takes, and not a deadline that the plan sets itself."""
    supply, paperwork = (
        max((found.end() for found in cue.finditer(around.before)), default=0)
        for cue in (_SUPPLIES, _PAPERWORK)
    )
    if supply or paperwork:
        return supply > paperwork
    named = [mention.who for mention in record.names.mentions(around.before)] or passage.actors
    about_supply = _SUPPLIES.search(around.after) or record.suppliers.intersection(named)
    return bool(about_supply) and not _PAPERWORK.search(around.after)


def _is_proposal(figure: Figure, unit: Unit, around: Around) -> bool:
    """Whether the plan sets the figure itself: an aim, a sample, a rhythm or an instalment."""
    if _TERMS.search(around.before):
        return False
    if _AIMS.search(around.before) or _AIMS.match(around.after.lstrip()):
        return True
    if unit.sort == "money":
        return False
    if unit.sort == "share":
        sample = _SAMPLES.search(around.both) and not ABOUT_MONEY.search(around.both)
        is_threshold = _THRESHOLD.search(around.before) and not ABOUT_MONEY.search(around.both)
        return bool(sample or is_threshold or _INSTALMENT.search(around.after))
    return figure.values[0] == 1 == unit.size or bool(
        _SAMPLES.search(around.before)
        or _SAMPLES.search(around.after[:30])
        or _PORTION.search(around.before)
        or _RHYTHM.match(around.after)
    )


def _borne_out(text: str, figure: Figure, unit: Unit, record: Record, derived: Derived) -> bool:
    around = sentence(text, figure.start, figure.end)
    # A plan has many shares, one of which could bear out any discount by chance.
    is_rate = figure.is_share and bool(
        _RATE.match(around.after.lstrip()) or _RATE_OF.search(HEDGE.sub("", around.before))
    )

    def known(low: Decimal, high: Decimal) -> bool:
        return (
            (not is_rate and derived.amounts.has(unit.sort, low, high))
            or record.stated.has(unit.sort, low, high)
            or record.sourced.has(unit.sort, low, high)
        )

    for low, high in (_range(value, figure, unit, around.before) for value in figure.values):
        if known(low, high):
            return True
        if figure.is_share and _THE_REST.search(around.both) and known(100 - high, 100 - low):
            return True
        if _COMPARES.search(around.both) and derived.differences.has(unit.sort, low, high):
            return True
        # Thirty sensors at the 55 on record come to 1,650.
        factors = _factors(around.both) if unit.sort == "money" else []
        if any(known(total, total) for total in (figure.values[0] / n for n in factors)):
            return True
    claimed = unit.of(figure.values[0]).value
    return any(
        (AT_MOST if total <= claimed else AT_LEAST).search(around.before)
        and (unit.sort != "money" or claimed * 2 > total)
        for name in _measures_in(text, figure, unit, record)
        if name in derived.totals
        for total in [record.units[name].of(derived.totals[name]).value]
    )


def _range(value: Decimal, figure: Figure, unit: Unit, before: str) -> tuple[Decimal, Decimal]:
    """What can fairly be written as this value: $118k for 118,250, or six weeks for 40 days."""
    rounding = Decimal(1).scaleb(int(value.normalize().as_tuple().exponent)) / 2
    if figure.kind == "fraction":
        slack = Decimal(1)
    elif unit.sort == "share" or unit.size > 1:
        slack = min(rounding, Decimal("0.5"))
    else:
        slack = min(rounding, value / 100)
    below = above = slack
    if ROUGHLY.search(before) or before.rstrip().endswith(("~", "≈")):
        below = above = max(slack, value / 20, min(rounding, value / 10))
    elif AT_MOST.search(before):
        below = max(slack, min(rounding * 2, value / 10))
    elif AT_LEAST.search(before):
        above = max(slack, min(rounding * 2, value / 10))
    return (value - below) * unit.size, (value + above) * unit.size


def _factors(text: str) -> list[Decimal]:
    """What an amount on record may have been multiplied by: the sentence's counts and shares."""
    others = [figure for figure in figures(text) if figure.kind != "money" and figure.values[0]]
    return [each.values[0] / 100 if each.is_share else each.values[0] for each in others]


def _fault(text: str, figure: Figure, unit: Unit, record: Record, derived: Derived) -> Fault:
    end = figure.end
    if unit.sort in ("days", "count") and (noun := re.match(r"[ -]?[^\W\d]+", text[end:])):
        end += noun.end()
    real = [
        f"The plan's {name.replace('_', ' ')} comes to "
        f"{written(derived.totals[name], record.request.measures[name].unit)}. "
        for name in _measures_in(text, figure, unit, record)[:2]
        if name in derived.totals
    ]
    nor = ", and does not follow from the plan's quantities" if record.units else ""
    advice = f"is not on record{nor}. {''.join(real)}Use a figure on record, or leave it out."
    return Fault("unrecorded_figure", text[figure.start : end], advice)
