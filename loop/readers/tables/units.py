"""Currencies and units, however they are spelt. Nothing is ever converted."""

import re
import unicodedata
from typing import NamedTuple


def _spellings(**groups: str) -> dict[str, str]:
    return {
        each: name for name, others in groups.items() for each in (name.lower(), *others.split())
    }


_CODES = "AED ARS CLP CZK DKK EGP HUF IDR ISK KES MYR NOK RON SAR SEK TWD UAH ZAR"
_CURRENCIES = _spellings(
    **dict.fromkeys(_CODES.split(), ""),
    USD="$ us$ $us dollar dollars 美元",
    EUR="€ euro euros 欧元",
    GBP="£",
    JPY="¥ yen 円",
    CNY="cn¥ rmb yuan 元",
    INR="₹ rs",
    CAD="c$ ca$",
    AUD="a$ au$",
    NZD="nz$",
    SGD="s$",
    HKD="hk$",
    MXN="mx$",
    BRL="r$",
    CHF="fr sfr",
    PLN="zł",
    KRW="₩",
    kr="",
)
_SHARED_SIGNS = {
    "USD": {"CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "TWD", "ARS", "CLP"},
    "JPY": {"CNY"},
    "kr": {"DKK", "ISK", "NOK", "SEK"},
}
_TIMES = _spellings(
    minutes="minute minuten minutos",
    hours="hour hr hrs stunde stunden heure heures hora horas 小时 時間",
    days="day tage tagen jour jours día días dia dias giorno giorni dag dagen 天 日",
    weeks="week wk wks woche wochen semaine semaines semana semanas settimana settimane weken 周",
    months="month mth mths monat monate mois mes meses mese mesi maand maanden 个月",
    years="year yr yrs jahr jahre année années año años",
)
# Beside a number these are plain. In a heading, "Min" and "Tag" mean something else.
_SHORT_TIMES = _spellings(minutes="min mins", hours="h", days="d tag j", weeks="w", months="mo mos")
WORKING = "working"
_OTHERS = _spellings(
    kg="kgs kilo kilos", lb="lbs", tonnes="tonne t", percent="% pct", working="business work"
)
_COUNTS = "x pc pcs pce piece pieces unit units ea each item items st stk stück 个 件"
_FILLERS = {*_COUNTS.split(), "per", "pro", "a", "calendar"}
_TOKEN = re.compile(r"(?<![^\W\d_])[a-z]{1,2}[$¥]|\$us\b|[^\W\d_]+|[^\w\s.,:;/()\[\]*-]")


class Unit(NamedTuple):
    """What stands beside a number, or in a heading. A count of pieces is no unit."""

    currencies: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    """All else, each in one spelling."""

    @property
    def times(self) -> frozenset[str]:
        return self.words.intersection(_TIMES.values())

    @property
    def is_familiar(self) -> bool:
        """Whether it is surely a unit, unlike the L of 316L."""
        return all(word in _TIMES or word in _OTHERS for word in self.words)


def unit_of(text: str, *, beside_number: bool = False) -> Unit:
    """The currencies and other words in a text."""
    currencies, words = set(), set()
    for token in _TOKEN.findall(unicodedata.normalize("NFKC", text).lower()):
        if token in _CURRENCIES or unicodedata.category(token[-1]) == "Sc":
            currencies.add(_CURRENCIES.get(token, token))
        elif token not in _FILLERS:
            short = _SHORT_TIMES.get(token) if beside_number else None
            words.add(short or _TIMES.get(token) or _OTHERS.get(token, token))
    if len(currencies) == 2:  # As in "$20 CAD".
        currencies -= {sign for sign, codes in _SHARED_SIGNS.items() if codes & currencies}
    return Unit(frozenset(currencies), frozenset(words))


def may_mean(currency: str, stated: frozenset[str]) -> bool:
    """Whether a cell's currency can be one that is stated for it, as $ can be CAD."""
    return bool(stated & {currency, *_SHARED_SIGNS.get(currency, ())})
