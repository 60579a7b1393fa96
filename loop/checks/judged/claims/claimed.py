"""Which figures a plan claims, and which it only proposes or counts."""

import re

from loop.checks.judged.claims.amounts import (
    DAY,
    PRICE,
    PRICE_WORDS,
    TIME,
    YEAR,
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
from loop.readers.units import may_be
from loop.records.languages import stem
from loop.records.text import words

# A plan may propose what it likes, unless it says that these are someone's terms.
_TERMS = any_of("usual standard standing quote[ds]? listed guarantee[ds]? requires existing")
_AIMS = any_of(
    r"aim(?:s|ing)? target(?:s|ing)? goal hop(?:es?|ing) propos\w+ tr(?:y|ies|ying)_to seeks? "
    r"ask(?:s|ing)?(?:_\w+){0,2}_for negotiat\w+_(?:for|towards?) threshold"
)
_CONDITION = any_of("if unless until")
_CROSSES = ending_in("above below over under than exceeds? reach(?:es)? pass(?:es)? tops? to")
_SAMPLES = any_of(
    r"sampl\w+ trials? pilots? prototypes? inspect\w* (?:spot-)?check(?:s|ing)? test(?:s|ing)? "
    r"audits? surveys? random(?:ly)? canary roll(?:s|ed|ing)?_?out traffic verif(?:y|ies|ying) "
    r"confirm(?:s|ing)? ensur(?:es?|ing)"
)
_INSTALMENT = any_of(
    r"up[-\s]?front in_advance (?:up)?on_(?:\w+_)?(?:delivery|order|signing|completion)"
)
_THRESHOLD = ending_in(
    r"(?:any|when|whenever|once|keep\w*|alert\w*|paus\w+|stop\w*|abort\w*)_.*"
    r"(?:above|below|over|under|than|exceeds?|reaches|passes|hits|at)"
)
_SETTING = any_of(r"sets? setting cap(?:s|ped)? limit\w* throttl\w+ ramp\w* resiz\w+ scal(?:e|es)")
_PRECAUTION = any_of(
    r"penalt\w+ liquidated contingenc\w+ (?:in|as_a)_reserve buffer safety headroom tolerance"
)
_EVENLY = any_of("each_(?:puts?|pays?|covers?) splits? other_half")
_PORTION = ending_in(
    "first last next top every (?:batch|lot|load|shipment|run|crate|box|release|chunk|page|group|"
    "pallet|wave|round|slice|step|increment|limit|size)e?s?_(?:of|to)"
)
_RHYTHM = re.compile(
    r"\S*\s?\w+['’]?s? (?:(?:an?|every) (?:day|week|month|shift|time)|per|in each|at a time)\b"
    r"|\S*\s?\w+['’]?s? (?:before|ahead|early|earlier|later|apart|notice|in advance|buffer)\b",
    re.I,
)

_SUPPLIES = any_of(
    r"deliver\w* ship\w* arriv\w+ suppl(?:y|ies) produc(?:es?|tion) ready lead[-\s]time "
    r"turnaround complet\w+ finish\w* tak(?:es?|ing) makes? casts? builds? receives? "
    r"(?:starts?|begins?|ends?)_(?:at|after)"
)
_PAPERWORK = any_of(
    r"pa(?:ys?|id|yments?) invoic\w+ net review\w* sign\w* confirm\w* approv\w+ report\w* "
    r"meets? calls? places? issues? agrees? holds? keeps? stock reject\w* replac\w+ wait\w* "
    r"retr(?:y|ies) time_?outs? times_out expir\w+ retain\w* retention paus\w+ lag warrant\w+ "
    r"notif\w+ answers? repl(?:y|ies) older sets? allow\w*"
)
_OF_SUPPLY = re.compile(
    r"['’]?s? (?:of )?(?:lead[- ]time|turnaround|delivery(?! (?:window|slot)))\b", re.I
)
_A_SPAN = ending_in("for every each next first last past another")
_A_DEADLINE = ending_in("in within needs? requires? is")

_PAYS = r"(?:pays?|paid|paying|charg(?:es?|ing)|cost(?:s|ing)?|bills?|invoices?|earns?|reimburses?)"
_ABOUT_MONEY = any_of(
    rf"{PRICE_WORDS} {_PAYS} off reimburs\w+ margin cut takings rents sells? buys? hires leases"
)
_A_SUM = any_of("totals? comes?_to saves? worth quote[ds]?")
_OF_MONEY = any_of(  # Two spaces stand where the figure was: "10% off".
    rf"{PRICE_WORDS} {_PAYS} (?<=__)off reimburs\w+ interest cheaper dearer takings"
)
_SETTLED = any_of("(?:settles?|agrees?)_on_an? sets?_(?:up_an?|aside)")
_ASKED = any_of(rf"{_TERMS.pattern} prices? fees? rates? discounts? {_PAYS}")
_OF_AN_ORDER = any_of(r"on.time (?:of|the)(?:_\w+)?_(?:order|volume|award|business|contract)")
# As often something else: 3 CAD models, PHP 8, a 50-pound sack, a 14 Fr tube.
_AMBIGUOUS = re.compile(r"\b(?!USD|EUR|GBP|JPY|CNY|CHF|INR)(?:[A-Z]{3}|Fr)\b|pounds?$")
_FILLER = ending_in("just only an?_(?:further|extra) another an?")
_PRICED = ending_in(rf"(?:{PRICE.pattern}|priced|worth|a_flat)(?:_(?:of|is|at|are|to))?")
_PAYING = ending_in(rf"{_PAYS}(?:_(?!(?:on|by|in|for|to|of|and|after|from)\b)\S+){{0,3}}")
_USUAL = "standard usual quoted customary going normal fixed agreed"
_LEADS_IN = ending_in(f"{_USUAL} of at for receives? gets? gives? offers? asks? wants? quotes?")
_FOR_A_PRICE = ending_in(f"{_USUAL} for comes_to")
_PER = re.compile(r"\s?(?:/|(?:an?|per|each|apiece|for (?:each|every))\b)", re.I)
_PER_TIME = re.compile(r" (?:an?|per) (?:hour|month|year)\b", re.I)
_APIECE = re.compile(r" (?:apiece|a (?:head|piece|unit)|each\s*$)", re.I)


def claimed_in(passage: Passage, figure: Figure, record: Record) -> Unit | None:
    """The figure's unit, if the plan needs the record to bear it out."""
    around = clause(passage.text, figure.start, figure.end)
    unit = _unit(passage, figure, around, record)
    return unit if unit and figure.values[0] and not _is_proposal(figure, unit, around) else None


def is_open(unit: Unit, around: Around, record: Record) -> bool:
    """Whether a figure is no one's price or promise, so that it is only worth a warning.

    Such are a forecast, "40% fewer no-shows", and an amount to be agreed where no cost is counted.
    """
    if _SETTLED.search(around.before) and not (
        _ASKED.search(around.both) or _PER.match(around.after)
    ):
        return all(ours.sort != "money" for ours in record.units.values())
    if unit.sort != "share" or _OF_MONEY.search(around.both) or _OF_AN_ORDER.search(around.both):
        return False
    named = {mention.who for mention in record.names.mentions(around.both)}
    measured = (name for name, ours in record.units.items() if ours.sort == "share")
    said = set(map(stem, words(around.both)))
    return named.isdisjoint(record.sellers) and not any(
        said.intersection(map(stem, words(name))) for name in measured
    )


def measures_in(text: str, figure: Figure, unit: Unit, record: Record) -> list[str]:
    """The measures that a figure is in the unit of. Weeks and months are as good as days."""
    if unit.sort == "count":
        said = stem(next_word(text, figure.end))
        return [
            name
            for name, measure in record.measures.items()
            if record.units[name].sort == "count"
            and not (measure.count or measure.award)
            and said in map(stem, words(measure.unit)[:1] or words(name)[-1:])
        ]
    return [
        name
        for name, ours in record.units.items()
        if ours.sort == unit.sort
        and (
            ours.size == unit.size or ((ours.size < DAY) == (unit.size < DAY) and unit.size < YEAR)
        )
    ]


def _unit(passage: Passage, figure: Figure, around: Around, record: Record) -> Unit | None:
    """The figure's unit, if it is one in which a plan cannot just pick a number."""
    text = passage.text
    unit = unit_after(text, figure)
    if figure.kind == "fraction":
        priced = _ABOUT_MONEY.search(around.both) and not _EVENLY.search(around.both)
        stands_alone = next_word(around.after, 0) in ("", "of", "off", "the", "its", "price")
        return unit if priced and stands_alone else None
    if figure.kind == "money":
        own = [may_be(unit.currency, each) for each in record.currencies if unit.currency]
        is_money = _is_money(text, figure, around, is_own=any(own))
        return unit._replace(is_foreign=bool(own) and not any(own)) if is_money else None
    if figure.kind == "percent":
        return unit
    if unit.sort == "bare":
        return Unit("money") if record.english and _is_price(text, figure) else None
    if not measures_in(text, figure, unit, record):
        return None
    if unit.sort == "count":  # As in 500-row batches.
        return None if around.after.startswith("-") else unit
    return unit if _is_lead_time(passage, around, record) else None


def _is_money(text: str, figure: Figure, around: Around, *, is_own: bool) -> bool:
    """Whether what looks like a currency is one. `is_own` says that the request uses it."""
    quote = text[figure.start : figure.end]
    if re.fullmatch(r"\$\d", quote):  # A parameter in SQL, or in a shell.
        return not (around.before.count("`") % 2 or around.before.rstrip().endswith(tuple("=<>")))
    if not _AMBIGUOUS.search(quote):
        return True
    if unit_after(text, figure._replace(kind="plain")).sort == "count":
        return False
    priced = _OF_MONEY.search(around.both) or _A_SUM.search(around.before)
    return bool(is_own or priced or around.before.endswith(" at "))


def _is_price(text: str, figure: Figure) -> bool:
    """Whether a number with neither a sign nor a noun is an amount of money."""
    lead, after = clause(text, figure.start, figure.end)
    before = _FILLER.sub("", HEDGE.sub("", lead))
    if figure.values[0] == 1 or after.startswith(":") or re.search(r"[A-Z]-?$", lead):
        return False
    if _PRICED.search(before):  # a fee of 35
        return True
    if PRICE.fullmatch(next_word(after, 0)):  # a 35 fee
        return lead.endswith((" a ", " an ", " its "))
    if not _PER.match(after):  # pays them 200 for the work
        return bool(_PAYING.search(before)) and next_word(after, 0) in ("for", "towards")
    about_money = _ABOUT_MONEY.search(sentence(text, figure.start, figure.end).both)
    return bool(
        _PAYING.search(before)  # pays them 200 a day
        or (_FOR_A_PRICE.search(before) and _PER_TIME.match(after))  # for 45 a month
        or (before.endswith((" at ", " for ")) and _APIECE.match(after))  # at 17 apiece
        or (about_money and _LEADS_IN.search(before))  # sells them at 3 a crate
    )


def _is_lead_time(passage: Passage, around: Around, record: Record) -> bool:
    """Whether a time is how long the work takes, and not a span that the plan sets itself."""
    time = TIME.match(around.after)
    if not time or _OF_SUPPLY.match(around.after, time.end()):
        return bool(time)
    before = around.before if _A_DEADLINE.search(around.before) else HEDGE.sub("", around.before)
    if time[0].startswith("-") or _A_SPAN.search(before):  # a 2-hour workshop, for 7 days
        return False
    supply, paperwork = (
        max((found.end() for found in cue.finditer(before)), default=0)
        for cue in (_SUPPLIES, _PAPERWORK)
    )
    if supply or paperwork:
        return supply > paperwork
    named = [mention.who for mention in record.names.mentions(before)] or passage.actors
    promised = _A_DEADLINE.search(before) and record.suppliers.intersection(named)
    return bool(promised or _SUPPLIES.search(around.after)) and not _PAPERWORK.search(around.after)


def _is_proposal(figure: Figure, unit: Unit, around: Around) -> bool:
    """Whether the plan sets the figure itself: an aim, a sample, a rhythm or an instalment."""
    if _TERMS.search(around.before):
        return False
    if _AIMS.search(around.before) or _AIMS.match(around.after.lstrip()):
        return True
    supposed = _CONDITION.search(around.before)
    if supposed or unit.sort == "money":  # "If need be it pays $5" still states a price.
        return bool(supposed and (unit.sort != "money" or _CROSSES.search(around.before)))
    if unit.sort == "share":
        set_here = _THRESHOLD.search(around.before) or _SETTING.search(around.before)
        chosen = (set_here or _SAMPLES.search(around.both)) and not _OF_MONEY.search(around.both)
        return bool(chosen or _PRECAUTION.search(around.both) or _INSTALMENT.search(around.after))
    return (figure.values[0] == 1 and unit.size <= DAY) or bool(
        _SAMPLES.search(around.before)
        or _SAMPLES.search(around.after[:30])
        or _PORTION.search(around.before)
        or _RHYTHM.match(around.after)
    )
