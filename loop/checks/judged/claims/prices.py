"""Money that has no sign, and is known only by the words around it."""

import re

from loop.checks.judged.claims.amounts import PRICE, PRICE_WORDS, next_word
from loop.checks.judged.claims.prose import HEDGE, any_of, clause, ending_in, sentence
from loop.readers.figures import Figure

_PAYS = r"(?:pays?|paid|paying|charg(?:es?|ing)|cost(?:s|ing)?|bills?|invoices?|earns?|reimburses?)"
ABOUT_MONEY = any_of(
    rf"{PRICE_WORDS} {_PAYS} off reimburs\w+ margin cut takings rents sells? buys? hires leases"
)

_FILLER = ending_in("just only an?_(?:further|extra) another an?")
_PRICED = ending_in(rf"(?:{PRICE.pattern}|priced|worth|a_flat)(?:_(?:of|is|at|are|to))?")
_PAYING = ending_in(rf"{_PAYS}(?:_(?!(?:on|by|in|for|to|of|and|after|from)\b)\S+){{0,3}}")
_TERMS = "standard usual quoted customary going normal fixed agreed"
_LEADS_IN = ending_in(f"{_TERMS} of at for receives? gets? gives? offers? asks? wants? quotes?")
_FOR_A_PRICE = ending_in(f"{_TERMS} for comes_to")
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
