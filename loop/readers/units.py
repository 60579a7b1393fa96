"""Currencies and units, however they are spelt.

The tables are closed, since verdicts rest on them: a word that is not here is never converted.
"""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import NamedTuple


def _spellings(**groups: str) -> dict[str, str]:
    return {
        each: name for name, others in groups.items() for each in (name.lower(), *others.split())
    }


_CODES = (
    "AED ARS BDT BGN BHD CLP CRC CZK DKK DZD EGP ETB GHS GTQ HUF IDR IQD ISK JOD KES KWD KZT LKR "
    "MYR NGN NOK NPR OMR PKR QAR RSD SAR SEK TND TWD TZS UAH UGX UYU VND XAF XOF ZAR "
    "AZN BWP BYN HNL JMD KHR LBP MMK MZN PYG RWF TTD UZS XPF ZMW"
)
RARE_CODES = (
    "AFN AMD ANG AOA AWG BAM BBD BIF BMD BND BSD BTN BZD CDF CUP CVE DJF DOP ERN FJD FKP GEL "
    "GIP GMD GNF GYD HTG IRR KMF KPW KYD LAK LRD LSL LYD MDL MGA MKD MNT MOP MRU MUR MVR MWK "
    "NAD NIO PAB PGK SBD SCR SDG SHP SLE SOS SRD SSP STN SYP SZL TJS TMT TOP VES VUV WST XCD YER"
)
"""Many are words too, so they count only alone in the brackets of a price's heading."""
_ALSO_WORDS = ("BOB", "COP", "MAD", "PEN", "PHP", "RON", "RUB", "TRY")  # Codes only in capitals.
_CURRENCIES = _spellings(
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
    PLN="zł zloty",
    CZK="kč koruna",
    HUF="forint",
    IDR="rp rupiah",
    MYR="ringgit",
    NGN="naira",
    KRW="₩",
    THB="฿ baht บาท",
    ILS="₪",
) | _spellings(**dict.fromkeys(_CODES.split(), ""))
_CURRENCIES |= {"₺": "TRY", "₽": "RUB", "₱": "PHP", "₫": "VND", "₦": "NGN", "₴": "UAH"}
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
_MEASURES = _spellings(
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
    sqm="qm",
    sqft="",
    sqyd="",
    litres="litre liter liters ltr",
    ml="",
    cbm="",
    gallons="gallon gal",
    bushels="bushel",
    barrels="barrel bbl",
    cwt="hundredweight",
    pairs="pair",
    percent="% pct",
)
_PACKS = _spellings(
    pack="packs pk pkg pkt package packages packet packets packung vpe",
    box="boxes bx",
    case="cases cs",
    carton="cartons ctn karton",
    bag="bags sack sacks",
    roll="rolls rl",
    reel="reels",
    pallet="pallets plt palette",
    drum="drums",
    bottle="bottles",
    bundle="bundles",
    ream="reams rm",
    tray="trays",
    dozen="dozens doz dz",
)
_KNOWN = _TIMES | _MEASURES | _PACKS | _spellings(working="business work")
# Beside a number these are plain. In a heading, "Min" and "Tag" mean something else.
_SHORT = _spellings(
    minutes="min mins",
    hours="h",
    days="d tag j",
    weeks="w",
    months="mo mos",
    grams="g",
    tonnes="t mt",
    metres="m",
    litres="l",
    sqft="sf",
    sqyd="sy",
)
# Each group converts within itself. A month is no number of days.
_SIZES = (
    {"seconds": "1", "minutes": "60", "hours": "3600", "days": "86400", "weeks": "604800"},
    {"months": "1", "years": "12"},
    {"grams": "1", "kg": "1000", "tonnes": "1e6", "lb": "453.59237", "oz": "28.349523125"},
    {"mm": "1", "cm": "10", "metres": "1e3", "km": "1e6"}
    | {"inches": "25.4", "feet": "304.8", "yards": "914.4"},
    {"sqm": "1", "sqft": "0.09290304", "sqyd": "0.83612736"},
    {"ml": "1", "litres": "1000", "cbm": "1e6"},
    {EACH: "1", "pairs": "2"},
)
_COUNTS = {"pc", "pcs", "pce", "piece", "pieces", "ea", "each", "st", "stk", "stück", "个", "件"}
_FILLERS = {"x", "unit", "units", "item", "items", "per", "pro", "a", "calendar", "aro", "net"}
_FILLERS |= {"firm", "fixed", "delivered"}
_PHRASES = {
    r"m2|sq\.? ?m(et(re|er)s?)?|square met(re|er)s?": "sqm",
    r"ft2|sq\.? ?ft|square f[eo]+t": "sqft",
    r"m3|cubic met(re|er)s?": "cbm",
    r"metric ton(ne)?s?": "tonnes",
    r"canadian dollars?": "CAD",
    r"australian dollars?": "AUD",
    r"new zealand dollars?": "NZD",
    r"singapore dollars?": "SGD",
    r"hong kong dollars?": "HKD",
    r"per gross(?! \w)": "per 144",
    r"per mille|cpm": "per 1000",
    r"per-(?=\d)": "per ",
}
_TOKEN = re.compile(r"(?i)(?<![^\W\d_])[a-z]{1,2}[$¥]|\$us\b|[^\W\d_]+|[^\w\s.,:;/()\[\]*-]")

_MANY = {
    "ten": 10,
    "hundred": 100,
    "hundreds": 100,
    "C": 100,
    "thousands": 1000,
    "thousand": 1000,
    "k": 1000,
    "million": 10**6,
}
_COUNT = r"\d{1,3}(?:[.,' ]\d{3})+(?!\d)|\d{1,9}(?:[.,]\d\d?)?"
_WORD = r"[^\W\d_]+\.?"
_PER = re.compile(
    rf"(?i:\b(?:per|pro|je|par|por)(?![a-z])|/) ?((?:{_COUNT}) ?(?:{_WORD})?(?: {_WORD})?"
    rf"|{_WORD}(?:(?: of| à| ?\(|/| x)? ?(?:{_COUNT})(?: ?{_WORD})?\)?| {_WORD})?)"
)


def currency_of(text: str) -> str:
    """The code that a sign, code or name stands for, or a shared sign such as `$`, or nothing."""
    text = text.strip().removesuffix(".")
    name = text.lower()
    if text in _ALSO_WORDS:
        return text
    if re.fullmatch(r"pounds?( sterling)?|us dollars?", name):
        return "GBP" if name[0] == "p" else "USD"
    if name not in _CURRENCIES and re.fullmatch(r"[A-Z]{2}\$", text):  # Such as NT$.
        return "TWD" if text == "NT$" else text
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


def days_in(count: Decimal | int, unit: str) -> tuple[int, int] | None:
    """The fewest and most days that so many months, years or working days (five a week) span."""
    if unit == f"{WORKING} days":
        whole = ceil(count)
        return whole + 2 * ((whole - 1) // 5), whole + 2 * ceil(whole / 5)
    fewest, most = {"months": (28, 31), "years": (365, 366)}.get(unit, (0, 0))
    return (int(count * fewest), ceil(count * most)) if most else None


def is_time(unit: str) -> bool:
    return unit.removeprefix(f"{WORKING} ") in _TIMES


def is_known(unit: str) -> bool:
    """Whether it is a unit of time, or one of weight, length and the like."""
    return is_time(unit) or unit in _MEASURES


class Unit(NamedTuple):
    """What stands beside a number, or in a heading."""

    currencies: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    """All else, each in one spelling. A count of pieces is not among them."""
    is_count: bool = False

    @property
    def times(self) -> frozenset[str]:
        return self.words.intersection(_TIMES.values())

    @property
    def is_familiar(self) -> bool:
        """Whether it is surely a unit, unlike the L of 316L."""
        return all(word in _KNOWN for word in self.words)

    @property
    def name(self) -> str:
        """The one unit of time or measure that it has, if any: `kg`, `working days`."""
        if len(names := [word for word in self.words if is_known(word)]) != 1:
            return ""
        return f"{WORKING} {names[0]}" if WORKING in self.words and self.times else names[0]

    @property
    def pack(self) -> str:
        return min(self.words.intersection(_PACKS.values()), default="")


class Basis(NamedTuple):
    """What one price, or one of a quantity, stands for: 100, a kg, a box of 25."""

    count: Decimal | None = None  # type: ignore[assignment]
    unit: str = ""
    """`each`, a known unit, or other words as they were typed."""
    pack: str = ""

    def __str__(self) -> str:
        size = " ".join(filter(None, (f"{self.count or ''}", self.unit)))
        size = size.replace(f" {EACH}", "").replace(EACH, "piece")
        return " of ".join(filter(None, (self.pack, size)))


@lru_cache(maxsize=4096)
def unit_of(text: str, *, beside_number: bool = False) -> Unit:
    """The currencies and other words in a text."""
    currencies, words, is_count = set(), set(), False
    for typed in _TOKEN.findall(_plain(text)):
        token = typed.lower()
        if token not in _KNOWN and (currency := currency_of(typed)):
            currencies.add(currency)
        elif token in _COUNTS:
            is_count = True
        elif token not in _FILLERS:
            is_short = beside_number and typed not in ("M", "L")  # As in 5M and 316L.
            words.add((_SHORT.get(token) if is_short else None) or _KNOWN.get(token, token))
    currencies -= {sign for sign in _SHARED if currencies & set(codes(sign))}  # "$20 CAD"
    return Unit(frozenset(currencies), frozenset(words), is_count)


@lru_cache(maxsize=4096)
def basis_of(text: str) -> Basis:
    """What a text such as `100 pcs`, `C`, `BX/25` or `25 kg bag` stands for.

    A capital M may be a thousand or a metre, and is left as it is.
    """
    text = _plain(text).strip(" .")
    if len(numbers := re.findall(_COUNT, text)) > 1:
        return Basis(unit=text.lower())
    count = None
    if numbers:
        count = Decimal(re.sub(r"[.,' ](?=\d{3})", "", numbers[0]).replace(",", ".")) or None
    words = re.findall(r"[^\W\d_]+", text)
    for word in [each for each in words if each in _MANY or each.lower() in _MANY]:
        count = (count or Decimal(1)) * (_MANY.get(word) or _MANY[word.lower()])
        words.remove(word)
    if words == ["E"]:
        return Basis(count, EACH)
    if words == ["M"]:
        return Basis(count, "M")
    unit = unit_of(" ".join(w for w in map(str.lower, words) if w != "of"), beside_number=True)
    if unit.pack == "dozen":
        return Basis(12 * (count or Decimal(1)), pack="dozen")
    others = "" if unit.pack else " ".join(sorted(word.removesuffix("s") for word in unit.words))
    return Basis(count, unit.name or (EACH if unit.is_count else others), unit.pack)


def split_basis(text: str) -> tuple[str, list[Basis]]:
    """The text without each `per 100` or `/kg`, and what those stand for."""
    found = []

    def without(per: re.Match[str]) -> str:
        if per[0][0] == "/" and unit_of(per[1]).currencies and not re.match(r"\d", per[1]):
            return per[0]  # "Price / EUR"
        found.append(basis_of(per[1]))
        return " ".join(["", *unit_of(per[1]).currencies, ""])

    return _PER.sub(without, _plain(text)), found


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    for spelling, name in _PHRASES.items():
        text = re.sub(rf"(?i)(?<![a-z])(?:{spelling})\b", name, text)
    return text
