"""Currencies and units, however they are spelt.

The tables are closed, since verdicts rest on them: a word that is not here is never converted.
"""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple


def _spellings(**groups: str) -> dict[str, str]:
    return {
        each: name for name, others in groups.items() for each in (name.lower(), *others.split())
    }


_CODES = (
    "AED ARS BDT BGN BHD CLP CRC CZK DKK DZD EGP ETB GHS GTQ HUF IDR IQD ISK JOD KES KWD KZT LKR "
    "MYR NGN NOK NPR OMR PKR QAR RSD SAR SEK TND TWD TZS UAH UGX UYU VND XAF XOF ZAR"
)
_ALSO_WORDS = ("COP", "MAD", "PEN", "PHP", "RON", "RUB", "TRY")  # Codes only in capitals.
_CURRENCIES = _spellings(
    **dict.fromkeys(_CODES.split(), ""),
    USD="us$ $us 美元",
    EUR="€ euro euros 欧元 евро يورو",
    GBP="£ sterling quid 英镑",
    JPY="jp¥ yen 円",
    CNY="cn¥ rmb yuan 元",
    INR="₹",
    CAD="c$ ca$",
    AUD="a$ au$",
    NZD="nz$",
    SGD="s$",
    HKD="hk$",
    MXN="mx$",
    BRL="r$ reais",
    CHF="fr sfr franken",
    PLN="zł",
    KRW="₩",
    THB="฿ baht บาท",
    ILS="₪",
) | {"₺": "TRY", "₽": "RUB", "₱": "PHP", "₫": "VND", "₦": "NGN", "₴": "UAH"}
# A sign or a name that several currencies share: its other spellings, and them, likeliest first.
_SHARED = {
    "$": ("dollar dollars bucks dólares دولار", "USD CAD AUD NZD SGD HKD MXN TWD ARS CLP COP"),
    "¥": ("￥", "JPY CNY"),
    "kr": ("kronor kroner", "SEK NOK DKK ISK"),
    "Rs": ("rupee rupees", "INR PKR LKR NPR"),
    "francs": ("franc", "CHF XOF XAF"),
    "pesos": ("peso", "MXN ARS CLP COP PHP UYU"),
    "dirhams": ("dirham درهم", "AED MAD"),
    "riyals": ("riyal ريال", "SAR QAR OMR"),
    "dinars": ("dinar دينار", "KWD BHD JOD IQD DZD TND RSD"),
    "shillings": ("shilling", "KES TZS UGX"),
}
_CURRENCIES |= _spellings(**{sign: others for sign, (others, _) in _SHARED.items()})
CURRENCY = "|".join(
    [
        *map(re.escape, sorted(_CURRENCIES, key=len, reverse=True)),
        f"(?-i:{'|'.join(_ALSO_WORDS)})",
    ]
)
"""A pattern for any currency's sign, code or name, to be matched without regard to case."""

EACH, PERCENT, WORKING = "each", "percent", "working"
_TIMES = _spellings(
    seconds="second sec secs",
    minutes="minute minuten minutos",
    hours="hour hr hrs stunde stunden heure heures hora horas 小时 時間",
    days="day tage tagen jour jours día días dia dias giorno giorni dag dagen 天 日",
    weeks="week wk wks woche wochen semaine semaines semana semanas settimana settimane weken 周",
    months="month mth mths monat monate mois mes meses mese mesi maand maanden 个月",
    years="year yr yrs jahr jahre année années año años",
)
_OTHERS = _spellings(
    kg="kgs kilo kilos kilogram kilograms",
    grams="gram",
    tonnes="tonne tonnen",
    tons="ton",  # Short, long or metric, so it converts to nothing.
    lb="lbs pound pounds",
    oz="ounce ounces",
    metres="metre meter meters mtr",
    mm="",
    cm="",
    km="",
    feet="foot ft lf",
    inches="inch",
    yards="yard yd yds",
    litres="litre liter liters ltr",
    ml="",
    gallons="gallon gal",
    percent="% pct",
    working="business work",
)
# Beside a number these are plain. In a heading, "Min" and "Tag" mean something else.
_SHORT = _spellings(
    minutes="min mins",
    hours="h",
    days="d tag j",
    weeks="w",
    months="mo mos",
    grams="g",
    tonnes="t mt",
)
# Each group converts within itself. A month is no number of days.
_SIZES = (
    {"seconds": "1", "minutes": "60", "hours": "3600", "days": "86400", "weeks": "604800"},
    {"months": "1", "years": "12"},
    {"grams": "1", "kg": "1000", "tonnes": "1e6", "lb": "453.59237", "oz": "28.349523125"},
    {"mm": "1", "cm": "10", "metres": "1e3", "km": "1e6"}
    | {"inches": "25.4", "feet": "304.8", "yards": "914.4"},
    {"ml": "1", "litres": "1000"},
)
_COUNTS = "x pc pcs pce piece pieces unit units ea each item items st stk stück 个 件"
_FILLERS = {*_COUNTS.split(), "per", "pro", "a", "calendar"}
_TOKEN = re.compile(r"(?i)(?<![^\W\d_])[a-z]{1,2}[$¥]|\$us\b|[^\W\d_]+|[^\w\s.,:;/()\[\]*-]")


def currency_of(text: str) -> str:
    """The code that a sign, code or name stands for, or a shared sign such as `$`, or nothing."""
    text = text.strip().removesuffix(".")
    name = text.lower()
    if text in _ALSO_WORDS:
        return text
    if re.fullmatch(r"pounds?( sterling)?|us dollars?", name):
        return "GBP" if name[0] == "p" else "USD"
    is_sign = len(text) == 1 and unicodedata.category(text) == "Sc"
    return _CURRENCIES.get(name, text if is_sign else "")


def codes(currency: str) -> list[str]:
    """What a result of `currency_of` can stand for, likeliest first."""
    return _SHARED[currency][1].split() if currency in _SHARED else [currency]


def may_be(one: str, other: str) -> bool:
    """Whether two results of `currency_of` can be the same money, as `$` and CAD can."""
    return one == other or one in codes(other) or other in codes(one)


def factor(unit: str, into: str) -> Fraction | None:
    """How many of `into` one `unit` is, if that is exact. Both are spelt as `Unit.words` are."""
    sizes = next((each for each in _SIZES if unit in each and into in each), None)
    if not sizes:
        return Fraction(1) if unit == into else None
    return Fraction(sizes[unit]) / Fraction(sizes[into])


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


@lru_cache(maxsize=4096)
def unit_of(text: str, *, beside_number: bool = False) -> Unit:
    """The currencies and other words in a text."""
    currencies, words = set(), set()
    for typed in _TOKEN.findall(unicodedata.normalize("NFKC", text)):
        token = typed.lower()
        if token not in _OTHERS and (currency := currency_of(typed)):
            currencies.add(currency)
        elif token not in _FILLERS:
            short = _SHORT.get(token) if beside_number else None
            words.add(short or _TIMES.get(token) or _OTHERS.get(token, token))
    currencies -= {sign for sign in _SHARED if currencies & set(codes(sign))}  # "$20 CAD"
    return Unit(frozenset(currencies), frozenset(words))
