"""Credentials that a plan gives to someone whom the record does not."""

import re
from collections.abc import Iterator

from loop.checks.judged.claims.credentials import Credential, credentials
from loop.checks.judged.claims.prose import Fault, Passage, any_of, sentence
from loop.checks.judged.claims.record import Record
from loop.records.text import listed, quoted

# What may stand between a holder and its credential: "Alder, which is also fully certified".
_LINK = re.compile(
    r"(?:[\s,(:'’-]|\b(?:s|is|are|being|which|who|holds?|has|have|an?|all|both|each|also|already|"
    r"fully|its|their|own|and|to|certified|accredited|[A-Z]{2,6}[ /-]?\d+)\b){0,30}"
)
_AND = re.compile(r",? and |, | & ")
_EVERY_SUPPLIER = any_of("(?:both|all|each|every)(?:_\\w+)?_(?:suppliers?|vendors?|firms)")
_ELSEWHERE = any_of("from by at with via through uses? hires? to_(?:an?|the)")


def unrecorded_credentials(passage: Passage, cast: set[str], record: Record) -> Iterator[Fault]:
    """Each credential that is not on record for the one who is said to have it."""
    found = list(credentials(passage.text))
    for at, credential in enumerate(found):
        # In "certified to NSF 61" the standard is the claim.
        beside = [each for each in found[max(0, at - 1) : at + 2] if each.is_standard]
        if not credential.is_standard and any(_gap(credential, each) < 8 for each in beside):
            continue
        quote = passage.text[credential.start : credential.end]
        if record.names.mentions(quote):  # Approved by the council is a step of the plan.
            continue
        holdings = record.holdings
        if holders := _holders(passage, credential, cast, record):
            lacking = [who for who in holders if not holdings.has(who, credential)]
            if not lacking or holdings.about_anyone(credential):
                continue
            whom = listed(quoted(record.request.name_of(who)) for who in lacking)
        else:
            around = sentence(passage.text, credential.start, credential.end)
            named = {mention.who for mention in record.names.mentions(around.both)}
            if any(holdings.has(who, credential) for who in (None, *cast, *named)):
                continue
            whom = "anyone in the plan"
        advice = f"is not on record for {whom}. Leave it out, or make getting it a stage."
        yield Fault("unrecorded_credential", quote, advice)


def _holders(passage: Passage, credential: Credential, cast: set[str], record: Record) -> list[str]:
    """Who is said to have it. Empty unless the sentence makes that plain."""
    before, after = sentence(passage.text, credential.start, credential.end)
    following = record.names.mentions(after)[:1]
    if following and re.fullmatch(
        r"(?::\d+)?(?:[ -]certified| supplier)* ", after[: following[0].start]
    ):
        return [following[0].who]
    if (everyone := _EVERY_SUPPLIER.search(before)) and _LINK.fullmatch(before, everyone.end()):
        return sorted(cast & record.suppliers)
    named = record.names.mentions(before)
    between = before[named[-1].end :] if named else before
    subject = [named[-1].who] if named else passage.actors[:1]
    if not (named and _LINK.fullmatch(between)):
        # A supplier that "casts them to IATF 16949" claims it too.
        supplies = record.suppliers.intersection(subject) and not _ELSEWHERE.search(between)
        return subject if supplies and (named or len(passage.actors) == 1) else []
    if re.search(r"\b(?:are|both|all|each|hold|have)\b", between):
        while len(named) > 1 and _AND.fullmatch(before, named[-2].end, named[-1].start):
            named.pop()
            subject.insert(0, named[-1].who)
    return subject


def _gap(a: Credential, b: Credential) -> int:
    return max(a.start - b.end, b.start - a.end)
