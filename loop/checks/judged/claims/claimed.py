"""Which figures a plan claims, and which it only proposes or counts."""

import re

from loop.checks.judged.claims.amounts import (
    DAYS_IN,
    PRICE,
    PRICE_WORDS,
    Unit,
    next_word,
    unit_after,
)
from loop.checks.judged.claims.prose import (
    HEDGE,
    Around,
    Passage,
    any_of,
    clause,
    ending_in,
    sentence,
)
from loop.checks.judged.claims.record import Record
from loop.readers.figures import Figure
from loop.records.languages import stem
from loop.records.text import words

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
_PENALTY = any_of("penalty penalties liquidated")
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


def claimed_in(passage: Passage, figure: Figure, record: Record) -> Unit | None:
    """The figure's unit, if the plan needs the record to bear it out."""
    around = clause(passage.text, figure.start, figure.end)
    unit = _unit(passage, figure, around, record)
    return unit if unit and figure.values[0] and not _is_proposal(figure, unit, around) else None


def _unit(passage: Passage, figure: Figure, around: Around, record: Record) -> Unit | None:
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
    if not measures_in(passage.text, figure, unit, record):
        return None
    return unit if unit.sort != "days" or _is_lead_time(passage, around, record) else None


def measures_in(text: str, figure: Figure, unit: Unit, record: Record) -> list[str]:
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
        return bool(
            sample
            or is_threshold
            or _PENALTY.search(around.both)
            or _INSTALMENT.search(around.after)
        )
    return figure.values[0] == 1 == unit.size or bool(
        _SAMPLES.search(around.before)
        or _SAMPLES.search(around.after[:30])
        or _PORTION.search(around.before)
        or _RHYTHM.match(around.after)
    )


_PAYS = r"(?:pays?|paid|paying|charg(?:es?|ing)|cost(?:s|ing)?|bills?|invoices?|earns?|reimburses?)"
ABOUT_MONEY = any_of(
    rf"{PRICE_WORDS} {_PAYS} off reimburs\w+ margin cut takings rents sells? buys? hires leases"
)

_FILLER = ending_in("just only an?_(?:further|extra) another an?")
_PRICED = ending_in(rf"(?:{PRICE.pattern}|priced|worth|a_flat)(?:_(?:of|is|at|are|to))?")
_PAYING = ending_in(rf"{_PAYS}(?:_(?!(?:on|by|in|for|to|of|and|after|from)\b)\S+){{0,3}}")
_USUAL = "standard usual quoted customary going normal fixed agreed"
_LEADS_IN = ending_in(f"{_USUAL} of at for receives? gets? gives? offers? asks? wants? quotes?")
_FOR_A_PRICE = ending_in(f"{_USUAL} for comes_to")
_PER = re.compile(r"\s?(?:/|(?:an?|per|each|apiece|for (?:each|every))\b)", re.I)
_PER_TIME = re.compile(r" (?:an?|per) (?:hour|month|year)\b", re.I)
_APIECE = re.compile(r" (?:apiece|a (?:head|piece|unit)|each\s*$)", re.I)


def is_price(text: str, figure: Figure) -> bool:
    """Whether a number with no noun after it is an amount of money."""
    lead, after = clause(text, figure.start, figure.end)
    before = _FILLER.sub("", HEDGE.sub("", lead))
    if figure.values[0] == 1 or after.startswith(":"):
        return False
    if _PRICED.search(before):  # a fee of 35
        return True
    if PRICE.fullmatch(next_word(after, 0)):  # a 35 fee
        return lead.endswith((" a ", " an ", " its "))
    if not _PER.match(after):  # pays them 200 for the work
        return bool(_PAYING.search(before)) and next_word(after, 0) in ("for", "towards")
    about_money = ABOUT_MONEY.search(sentence(text, figure.start, figure.end).both)
    return bool(
        _PAYING.search(before)  # pays them 200 a day
        or (_FOR_A_PRICE.search(before) and _PER_TIME.match(after))  # for 45 a month
        or (before.endswith((" at ", " for ")) and _APIECE.match(after))  # at 17 apiece
        or (about_money and _LEADS_IN.search(before))  # sells them at 3 a crate
    )
