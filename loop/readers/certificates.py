"""Settle what each offer holds of the facts that `only` names, so that checks only look it up.

What holds on the day is left as its plain name. What does not is one text that will not match,
such as `ISO 9001 (expired 2026-08-31)`.
"""

import calendar
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache

from loop.readers.consistency import applies
from loop.readers.tables.cells import Row
from loop.records.facts import Value, includes
from loop.records.measure import COUNT
from loop.records.request import Capability, LoadedRequest, Participant
from loop.records.text import fold

STANDARD = re.compile(
    r"\b(?:(?:DIN|BS|EN|NF|UNE|UNI) )*(?!NO |NOT )(?P<body>[A-Z]{2,6}|(?i:iso|iatf))"
    r"(?:[ /](?:IEC|TS|IEEE))*[ -]?(?P<number>\d{3,6}(?:-\d\b)?)(?:[A-Z]\b| Rev\.? [A-Z]\b)?"
    r"(?P<edition>(?: ?: ?|[ -](?=(?:19|20)\d\d(?![-./]\d)))\d{4})?(?![\w])"
)
"""A standard's name, such as `DIN EN ISO 9001:2015`."""

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = rf"(?:{_MONTHS.replace(' ', '|')})[a-z]*\.?"
DATE = re.compile(
    r"(?<![\w:])(?:\d{4}[-/.]\d\d?(?:[-/.]\d\d?)?|\d\d?[-/.](?:\d\d?[-/.](?:\d\d)?\d\d|\d{4})"
    rf"|(?:\d\d?(?:st|nd|rd|th|\.)?[ -])?{_MONTH}[ -](?:\d\d?(?:st|nd|rd|th)?,? )?(?:\d\d)?\d\d"
    r"|(?:19|20)\d\d)(?: \d\d:\d\d:\d\d)?(?!\w)",
    re.IGNORECASE,
)
_NOT_HELD = (
    "expired|lapsed|abgelaufen|suspended|withdrawn|revoked|cancell?ed|invalid|pending|applied"
    "|progress|planned|expected|no|not|none|surrendered|terminated|ended|overdue|outdated"
    "|out of date|under review|audit due|awaiting"
)
_START = "from|since|issued|renewed|recertified|seit|ab"
_END = "to|until|till|through|thru|expires?|expiry|expiring|expiration|exp|bis"
_HARMLESS = (
    "valid|validity|gültig|certified|certificate|certification|cert|accredited|registered|current"
    "|active|yes|held|holds|is|are|and|on|in|of|up|date|end|both|all"
)
_QUALIFIER = re.compile(
    rf"[ (\[:–-]*\b(?:(?:but|now|currently|renewal) )?(?:{_NOT_HELD}|{_END}|{_START}|valid|gültig"
    r"|in progress|certified|certificate (?:has )?\w+ed)\b",
    re.IGNORECASE,
)
_EXPIRY = re.compile(
    r"(?is)(.*?)(?:expir\w*(?: date| on)?|valid(?:ity)? ?(?:to|until|till|through)|gültig bis)(.*)"
)
_SHARED_BODY = re.compile(r"(ISO ?\d{4,5}(?::\d{4})?)( ?[/&+] ?| and )(?!20\d\d\b)(\d{4,5}\b)")
_SERIAL = re.compile(rf"(?i)(\b(?:{_END}):? )([45]\d{{4}})(?:\.0)?$")
_DENIED = re.compile(
    r"(?i)(?<!not )\b(expired|lapsed|suspended|revoked|pending|working towards?|applied for)\b"
    r"|\b(not|no longer|n't)( yet)?( (hold|have|certified( to| for)?))?\W*(certified\W*)?$"
)
_ISSUED = re.compile(
    r"(?i)\b(?:(?:cert\w*\.?|reg\w*\.?) ?(?:no\b\.?|nr\b\.?|number|#):? ?[\w/-]*\d[\w/-]*"
    r"|(?:by )?(?:tüv(?: süd| nord| rheinland)?|bsi|dnv|sgs|dekra|dqs|lrqa|ukas|bureau veritas)\b)"
)
_JOINT = re.compile(r" ?(?:[/&+,]|and)? ?")


def settled(request: LoadedRequest, day: date) -> list[Participant]:
    """The participants, with what they hold on that day."""
    capabilities = [each for p in request.participants for each in p.capabilities]
    changes: dict[int, dict[str, Value | None]] = {}
    for name, wanted in request.only.items():
        for each in _lacking(capabilities, name, request):
            changes.setdefault(id(each), {})[name] = None
        if wanted is None or isinstance(wanted, Decimal):
            continue
        for each in capabilities:
            if isinstance(fact := each.facts.get(name), str | list):
                held = _held(_items(fact), _items(wanted), day)
                if held != _items(fact):
                    is_one = isinstance(fact, str) and len(held) == 1
                    changes.setdefault(id(each), {})[name] = held[0] if is_one else list(held)

    def changed(each: Capability) -> Capability:
        new = changes.get(id(each))
        return each.model_copy(update={"facts": each.facts | new}) if new else each

    return [
        each.model_copy(update={"capabilities": list(map(changed, each.capabilities))})
        for each in request.participants
    ]


def denial(quote: str, fact: Value | None, day: date) -> tuple[str, str] | None:
    """A standard in a fact that its quote says is not held on that day, with those words."""
    items = _items(fact) if isinstance(fact, str | list) else ()
    clauses = re.split(r"(?<=[a-z\d]{3})\. |[;\n]|,? but |, and ", quote) if items else []
    for own in filter(None, map(STANDARD.fullmatch, items)):
        about = [
            (clause, qualifier)
            for clause in clauses
            for name, qualifier in _named(clause)
            if (other := STANDARD.fullmatch(name)) and _core(other) == _core(own)
        ]
        if about and all(_is_denied(*each, day) for each in about):
            return own[0], about[0][0].strip()
    return None


def _is_denied(clause: str, qualifier: str, day: date) -> bool:
    if re.search(r"(?i)renewed|recertified", clause):
        return False
    until = re.search(
        rf"(?i)\b(?:valid (?:{_END})|until|expir\w+)(?: on| in)? ({DATE.pattern})", qualifier
    )
    return bool(_lack(f"until {until[1]}", day) if until else _DENIED.search(qualifier))


def certificate(label: str, value: str) -> str:
    """What a cell says under a label such as `ISO 9001 valid to`, as one text."""
    if re.fullmatch(r"(?i)y|yes|x|true|ja|[✓✔]", value) and (name := STANDARD.search(label)):
        return name[0]
    return f"{label.rstrip('?: ')} {'no' if value.lower() in ('n', 'false') else value}"


def with_dates(text: Value, wanted: Value, header: Row, row: Row, column: int) -> Value:
    """A table's cell, with what its heading and a column of expiry dates say of it."""
    heading, whole = header.at(column).text, row.at(column).text
    is_asked = isinstance(wanted, str | list) and STANDARD.search(" ".join(_items(wanted)))
    if is_asked and STANDARD.search(heading) and not STANDARD.search(whole):
        text = certificate(heading, whole)
    for cell in header.cells:
        if cell.column == column or not (until := _EXPIRY.fullmatch(cell.text)):
            continue
        rest = f"{until[1]}{until[2]}".strip(" :.()")
        is_own = "cert" in rest.lower() or "ISO" in rest or (rest and rest in heading)
        if (is_own or (not rest and cell.column == column + 1)) and row.at(cell.column).text:
            items = [text] if isinstance(text, str) else text if isinstance(text, list) else []
            return [f"{item} valid to {row.at(cell.column).text}" for item in items]
    return text


def _lacking(offers: list[Capability], name: str, request: LoadedRequest) -> list[Capability]:
    """Those without the fact, where an offer of the same goods has it."""
    counting = [each for each in request.measures.values() if each.each == COUNT]
    lines = {line.id for line in request.tender.lines} if request.tender else set()
    wanted = request.only[name]
    of_the_firm = isinstance(wanted, str | list) and bool(STANDARD.search(" ".join(_items(wanted))))

    def goods(offer: Capability) -> Iterator[object]:
        yield fold(offer.id)
        yield from ((state,) for state in offer.gives)
        if offer.id in lines and of_the_firm:
            yield None
        if offer.facts:
            yield from (i for i, measure in enumerate(counting) if applies(measure, offer.facts))

    if not (without := [each for each in offers if name not in each.facts]):
        return []
    covered = {key for each in offers if name in each.facts for key in goods(each)}
    return [each for each in without if each.facts and not covered.isdisjoint(goods(each))]


def _items(value: str | list[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)


@lru_cache(maxsize=4096)
def _held(items: tuple[str, ...], wanted: tuple[str, ...], day: date) -> tuple[str, ...]:
    found: list[str] = []
    for item in map(_spelt_out, _rejoined(items)):
        named = [] if any(includes([each], [item]) for each in wanted) else list(_named(item))
        lacks = [_lack(qualifier, day) for _, qualifier in named]
        if not named or all(lack is None for lack in lacks):
            found.append(item)
            continue
        for (name, qualifier), lack in zip(named, lacks, strict=True):
            if lack == "":
                found += [name, *_other_names(name, wanted)]
            else:
                found.append(f"{name} ({lack or qualifier.strip(' ,;:()')})")
    kinds = (re.sub(r"(?i),? type (ii?|[12])$", "", each) for each in found)  # SOC 2 Type II
    return tuple(dict.fromkeys([*found, *(each for each in kinds if each in wanted)]))


def _spelt_out(item: str) -> str:
    """`ISO 9001/14001` names two standards, and `valid to 46934` a day as spreadsheets count."""
    item = _SERIAL.sub(lambda day: f"{day[1]}{date(1899, 12, 30) + timedelta(int(day[2]))}", item)
    while (longer := _SHARED_BODY.sub(r"\1\2ISO \3", item)) != item:
        item = longer
    return item


def _rejoined(items: Sequence[str]) -> list[str]:
    """A list's items, with such as `expired` back at the name that a comma cut it from."""
    found: list[str] = []
    for item in (part.strip() for each in items for part in re.split(r"[;\n]", each)):
        follows = _QUALIFIER.match(item) or DATE.fullmatch(item.strip("()"))
        if found and follows and not STANDARD.search(item):
            found[-1] += f", {item}"
        else:
            found.append(item)
    return found


def _named(item: str) -> Iterator[tuple[str, str]]:
    """Each name in an item, with the words that qualify it. `A and B, expired` has both so."""
    plain = DATE.sub(
        lambda found: " " * len(found[0]) if not found[0].isdigit() else found[0], item
    )
    if not (names := list(STANDARD.finditer(plain))):
        if (start := _QUALIFIER.search(item)) and start.start():
            yield item[: start.start()].rstrip(", "), item[start.start() :]
        return
    ends = [*(each.start() for each in names[1:]), len(item)]
    after = [item[name.end() : end] for name, end in zip(names, ends, strict=True)]
    for i, name in enumerate(names):
        at = next((j for j in range(i, len(after)) if not _JOINT.fullmatch(after[j])), -1)
        own = after[at]
        earlier = after[i - 1] if i else ""
        denied = re.search(r"(?i)\b(no|not|without|except)\W*$", earlier)
        if 0 <= at < len(after) - 1:  # A "no" at its end is then the next name's.
            own = re.sub(
                r"(?i)([/&+,]| and|(?<![:?=-]),? (but )?(no|not|without|except))\s*$", "", own
            )
        yield name[0], f"{item[: names[0].start()]} {denied[0] if denied else ''} {own}".strip()


def _lack(qualifier: str, day: date) -> str | None:
    """Why the certificate does not hold. Empty if it does, and None if the words do not tell."""
    dates = list(DATE.finditer(qualifier := _ISSUED.sub(" ", qualifier)))
    words = re.findall(r"[^\W\d_]+", DATE.sub(" ", qualifier).lower())
    has_ended = any(word in ("expired", "lapsed", "abgelaufen") for word in words)
    allowed = f"{_HARMLESS}|{_START}|{_END}" + ("|expired|lapsed|abgelaufen" if dates else "")
    if not all(re.fullmatch(allowed, word) for word in words) or re.search(
        r"[\d?✗✘✕❌☐☒×]", DATE.sub(" ", qualifier)
    ):
        return None
    for i, found in enumerate(dates):
        if not (days := _days(found[0])):
            return None
        before = qualifier[dates[i - 1].end() if i else 0 : found.start()]
        ends = re.search(rf"(?i)\b({_END}|expired|lapsed)\b", before)
        if not ends and (re.search(rf"(?i)\b({_START})\b", before) or (not i and dates[1:])):
            if day < max(days):
                return f"valid from {found[0]}"
        elif day > max(days) or (has_ended and day >= min(days)):
            return f"expired {found[0]}"
        elif day > min(days):
            return f"may have expired: {found[0]}"
    return ""


def _days(text: str) -> list[date]:
    """The days that a date may be. A month stands for its last, and a year for any."""
    text = re.sub(r" \d\d:.*", "", text)
    numbers = [int(each) for each in re.findall(r"\d+", text)]
    if name := re.search(_MONTH, text, re.IGNORECASE):
        month = _MONTHS.split().index(name[0][:3].lower()) + 1
        orders = [(numbers[-1], month, numbers[0] if numbers[1:] else None)]
    elif len(numbers) == 1:
        orders = [(numbers[0], 1, 1), (numbers[0], 12, 31)]
    elif len(numbers) == 2:
        orders = [(max(numbers), min(numbers), None)]
    elif numbers[0] > 999:
        orders = [(numbers[0], numbers[1], numbers[2])]
    else:  # With points the day comes first. With slashes it depends on the country.
        orders = [(numbers[2], numbers[1], numbers[0]), (numbers[2], numbers[0], numbers[1])]
        orders = orders[:1] if "." in text else orders
    found = []
    for year, month, number in orders:
        year += 2000 if year < 100 else 0
        with suppress(ValueError):
            found.append(date(year, month, number or calendar.monthrange(year, month)[1]))
    return found


def _other_names(name: str, wanted: Sequence[str]) -> Iterator[str]:
    """`ISO/IEC 27001` is ISO 27001 too, and the other way round."""
    if not (own := STANDARD.fullmatch(name)):
        return
    for each in wanted:
        other = STANDARD.fullmatch(each.upper())
        if other and not includes(name, each) and _core(other) == _core(own):
            edition = (other["edition"] or "")[-4:]
            if (own["edition"] or "").endswith(edition):
                yield each


def _core(name: re.Match[str]) -> tuple[str, str]:
    return name["body"].upper(), name["number"]
