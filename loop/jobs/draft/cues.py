"""What a text's own words settle, so that a small model cannot get it wrong. English only."""

import re
from collections.abc import Collection, Iterable, Sequence

from loop.jobs.draft.mentions import Mention
from loop.jobs.draft.names import merged, name_words
from loop.records.text import words

_RESTRICTS = re.compile(
    r"\b(?:not|cannot|never|\w+n['’]t|up[ -]?front|in advance|deposit|prepay\w*)\b", re.I
)
_THEY = re.compile(r"(?:They|Their|He|His|She|Her)\b(?!.*\b(?:must|should|have to)\b)")
_RULE = re.compile(
    r"\b(?:must|only|may|should|need|requir|rule|budget|deadline|most|least|no\b)", re.I
)
_HEADINGS = {
    "one_off_fee": r"tooling|set ?up|one (?:off|time)|nre",
    "smallest_order": r"moq|min(?:imum)? (?:order|qty|quantity)",
    "most_available": r"capacity|max(?:imum)? (?:order|qty|quantity)",
    "order_multiple": r"(?:pack|lot) size|order multiple",
}
_EACH = r"#[ /](?:each|apiece|per|unit|piece|pc)$"
# In the words around a figure, `#` stands for the figure.
_FIGURES = {
    "quantity_needed": r"\b(?:get|buy|order|source|procure|purchase|need)s? #(?! suppliers)",
    "deadline": r"\bwithin #",
    "total_budget": r"(?:at most|under|not? more than|budget(?: of| is)?) #"
    r"(?![ /](?:each|ap|per|a$))",
    "highest_unit_price": _EACH,
    "required": r"\b(?:from|only|must (?:be|hold|have)) (?:an? )?#",
    "unit_price": _EACH,
    "one_off_fee": r"\b(?:tooling|set-?up)(?: charge| fee| cost)?(?: of| is|:)? #",
    "lead_time": r"\b(?:deliver\w*|lead time)(?: in| within| takes| is| of|:)? #",
    "smallest_order": r"\b(?:minimum(?: order)?|MOQ)(?: is| of|:)? #",
    "most_available": r"\b(?:up to|capacity(?: is| of|:)?) #",
}
_CEILING = re.compile(
    r"(?i)\b(?:at most|under|below|less than|up to|within|budget|max\w*|caps?|capped|ceiling"
    r"|limit\w*)\b|[≤<]"
)
_FLOOR = re.compile(
    r"(?i)(?:\b(?:(?:more|longer|later|higher|greater) than|over|above|exceed\w*|beyond"
    r"|excess of)|>) ?(?:(?:a|the|our) (?:total|budget) of )?$"
)
_LEAST = re.compile(r"(?i)(?:\b(?:at least|not? (?:less|fewer) than|min(?:imum)?(?: of)?)|≥) ?$")
_DENIES = re.compile(r"(?i)\b(?:no|not|none|never|nobody|cannot|without|avoid)\b|n['’]t")
_SIGN_OFF = re.compile(r"(?i)\b(?:approval|sign(?:-off|s|ed|ature)|authori[sz]\w+|unless)\b")
_OF_TIME = {"time", "days", "weeks", "hours"}


def restricts(text: str) -> bool:
    """Whether it denies something, or sets terms of payment."""
    return bool(_RESTRICTS.search(text))


def is_ceiling(before: str, after: str) -> bool:
    """Whether the words around a figure make it the most that is allowed."""
    if is_floor(before, after):
        return False
    is_after = re.match(r"(?i) ?(?:or (?:less|fewer|under)|at (?:the )?most|max|budget|cap)", after)
    return bool(_FLOOR.search(before) or _CEILING.search(before) or is_after)


def is_floor(before: str, after: str) -> bool:
    """Whether they make it no such thing: "more than $500", or a sum that needs approval."""
    clause = re.split(r"[,;:] | (?:and|but) ", before)[-1]
    return bool(
        (_FLOOR.search(before) and not _DENIES.search(clause))
        or _LEAST.search(before)
        or re.match(r"(?i) ?(?:or (?:more|above|over)|\+)", after)
        or _SIGN_OFF.search(clause + re.split(r"[,;.] | (?:and|but) ", after)[0])
    )


def sets_a_rule(text: str) -> bool:
    """Whether it has a word of obligation or of a limit."""
    return bool(_RULE.search(text))


def only_restricts(text: str) -> bool:
    """Whether it has no other clause, which might be an offer."""
    return restricts(text) and not re.search(r"[,;:] | (?:but|and|or|if|unless) ", text)


def subject(sentence: str, before: Sequence[str], heading: str, names: Iterable[str]) -> str | None:
    """Whom a sentence that names no party is about: the one named last, or that of its heading."""
    full = merged(names, ())

    def named(text: str) -> set[str]:
        said = set(name_words(text))
        return {party for name, party in full.items() if said.issuperset(name_words(name))}

    if named(sentence):
        return None
    if _THEY.match(sentence):
        found = next(filter(None, map(named, reversed(before))), set())
    else:
        found = set() if speaks_of_us(sentence) else named(heading)
    return min(found) if len(found) == 1 else None


def speaks_of_us(text: str) -> bool:
    """Whether it has "we", "us" or "our"."""
    return not {"we", "us", "our"}.isdisjoint(words(text))


def is_name(text: str) -> bool:
    """Whether it can be one, unlike a title or a sentence."""
    return ":" not in text and sum(word.islower() for word in text.split()[1:]) < 3


def narrowed(labels: list[str], mention: Mention) -> list[str]:
    """The one label that the words around a figure point to, or else all."""
    around = mention.context.replace(mention.text, "#")
    fitting = [
        label for label in labels if label in _FIGURES and re.search(_FIGURES[label], around, re.I)
    ]
    return fitting if len(fitting) == 1 else labels


def heading_labels(headings: Collection[str]) -> dict[str, str]:
    """The label of each column that alone has a usual heading for it."""
    found = {}
    for label, usual in _HEADINGS.items():
        fitting = [
            heading
            for heading in headings
            if re.search(rf"\b(?:{usual})\b", " ".join(words(heading)))
            and _OF_TIME.isdisjoint(words(heading))
        ]
        if len(fitting) == 1:
            found[fitting[0]] = label
    return found
