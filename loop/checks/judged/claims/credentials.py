"""Standards, licences and certificates: where a text states one, and who has it on record."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from loop.checks.judged.claims.prose import (
    SENTENCE_END,
    Around,
    Fault,
    Names,
    Passage,
    any_of,
    clause,
    ending_in,
    is_affirmed,
    sentence,
)
from loop.records.languages import ENGLISH, language_code
from loop.records.request import LoadedRequest
from loop.records.text import listed, quoted, words

_BODIES = "ISO|IEC|IATF|AS|EN|BS|DIN|NSF|ANSI|UL|ASTM|ASME|API|AWS|SAE|VDA|OHSAS|SOC|MIL|STD|TS|SA"
# Most standards define a material, a part or a format. By these a firm is audited.
_AUDITED = re.compile(
    r"(?:iatf|ohsas|soc|nsf|vda)\d+|as91[0-2]0|sa8000|\D*(?:900[1-4]|13485|14001|16949|1702[05]|"
    r"20000|22000|22301|2700[12]|27701|28000|37001|42001|45001|50001)"
)
_MARKS = (
    "HACCP|c?GMP|BRCGS|BRC|SQF|FSC|PEFC|N(?:ADCAP|adcap)|ITAR|RoHS|HIPAA|PCI[ -]DSS|FedRAMP|"
    "ATEX|WRAS|UKAS|LEED|CE(?=[ -]mark)|Gas Safe|B Corp|Fairtrade"
)
_GRANTED = "certified|accredited|licen[cs]ed|chartered|authori[sz]ed|bonded|vetted"
_ENDORSED = "approved|registered|qualified|listed|endorsed|recogni[sz]ed|compliant|audited|rated"
_TRADES = r"\w+(?:ists?|ians?)|nurses?|accountants?|pharmacy|charity"
_TRADES += r"|(?:instal|plumb|engin|contract|carr|survey|inspect|build|weld|teach|train|tut|driv"
_TRADES += r"|fitt|audit|assess|advis|counsel|interpret|translat|doct|repair|childmind)\w*[eo]rs?"
_CREDENTIAL = re.compile(
    rf"\b(?=\w{{2}})(?:(?P<standard>\b(?:(?:{_BODIES})[ /-]?){{1,3}}[A-Z]?\d+(?![.,]?\d)"
    rf"|\b[A-Z]{{2,6}}[ -]?\d{{2,6}}(?=(?::\d+)?[ -](?:certif|accredit|complian))"
    rf"|(?:(?<=certified to )|(?<=accredited to ))[A-Z]{{2,6}}[ -]?\d{{2,6}}|\b(?:{_MARKS})\b)"
    rf"|\b(?P<by>[A-Z]{{2,}}(?=[ -])|(?!Pre|Re|Un|Self|Top|Well|Short)[A-Z][a-z]+(?=-)|"
    rf"(?i:government|state|council|board|factory|manufacturer|"
    rf"industry|police)(?=-))[ -](?:{_GRANTED}|{_ENDORSED})\b"
    rf"|\b(?:{_GRANTED}|{_ENDORSED}) (?:by|with) (?:the )?(?P<body>[A-Z]\w+(?: [A-Z]\w+){{0,3}})"
    rf"|(?i:\b(?P<granted>{_GRANTED})\b"
    rf"|\b(?:registered|qualified) (?:\w+ )??(?P<trade>{_TRADES})\b"
    r"|\b(?P<paper>certificat(?:e|ion)s?|accreditations?|licen[cs]es?|permits?|diplomas?)\b"
    r"|\b(?P<fame>(?:award|prize)-winning|track record"
    r"|(?:years|decades?)['’]? (?:of )?(?:\w+ )?experience"
    r"|ha(?:s|ve) (?:already|previously) \w+ (?:several|many|dozens|hundreds|thousands)"
    r"|ha(?:s|ve) \w+ed (?:\w+ ){1,6}for (?:over )?(?:\w+ years|a decade|decades))\b))"
)
_HOLDS = ending_in(r"(?:holds?|holding|has|have|carries)(?:_[\w'’-]+){0,4}")
_OTHERS = r"(?:(?:[\s,&/]|and\b)*[A-Z]{2,6}[ /-]?[A-Z]?\d+)*"
_ATTESTS = re.compile(
    rf"(?::\d+)?{_OTHERS}[ -](?:(?:certif|accredit|approv|registr)\w+|listed|registered|audited)"
)
_ATTESTED = re.compile(
    r"\b(?:(?:certif|accredit|approv|regist|audit|list|qualif)\w+ (?:to|for|under|against)"
    rf"|(?:certif|accredit)\w+:?|(?P<held>holds?|holding|has|have)){_OTHERS}(?:[\s,]|and\b)*$"
)
_ENDS = re.compile(r"(?::\d+)?\s*(?:$|(?:and|for|too|as|since|until)\b)")
_ENDORSES = re.compile(_ENDORSED)
_COMPLIANT = re.compile(r"(?::\d+)?[ -]complian\w+")
_A_SUBJECT = re.compile(
    r"[ -](?:rules?|guid\w+|training|course|plans?|checklists?|principles|templates?|figures|data"
    r"|growth|logs?|forms?|style|audit|assessment|review|gap)\b"
)
# Papers that go with a thing or a machine, and words that only look like a standing.
_OF_A_THING = ending_in(
    r"TLS SSL X\.509 HTTPS server client CA root signing wildcard new gift test mill material "
    r"inspection software MIT Apache open(?:-|_)source seat parking"
)
_NO_STANDING = re.compile(
    r"[ _](?:under|to (?:sign|approve|run|read|write|access|use)|of (?:conform|compl|attend|analy"
    r"|origin)\w+|users?|requests?|orders?|payments?|keys?|cop(?:y|ies)|mail|che(?:que|ck)s?|"
    r"software|seats?|content|images?|flights?|bus|coach|plane|vessel|ship|truck|aircraft|"
    r"joints?|with|to the|together)\b"
)
_A_DEALER = re.compile(
    r" (?:\w+ ){0,2}(?:dealer|distributor|reseller|repairer|installer|stockist|supplier|partner|"
    r"provider|cent(?:re|er)|workshop|body|lab)"
)
_ANY_PAPER = any_of(
    r"certif\w+ accredit\w+ licen[cs]\w+ charter\w* authori[sz]\w+ qualifi\w+ permits?"
)
_A_PAST = any_of(
    r"award\w* prizes? track_record years decades? experienc\w+ since "
    r"ha(?:s|ve)_\w+ed"
)
_NO_STANDING = re.compile(r" (?:under|to (?:sign|approve)|users?|requests?|orders?|payments?)\b")
_CHECKED = any_of(r"background_checks? cleared vetting")

# Lacked, to be got, asked for or looked into: none of these says that anyone has it.
_UNCLAIMED = any_of(
    r"no not non(?=-$) never nor neither without cannot \w+n['’]t lack\w* los(?:t|es) missing "
    r"obtain\w* get(?:s|ting)? gain\w* earn\w* seek\w* pursu\w+ appl(?:y|ies|ied|ying)_for "
    r"towards? become\w* achiev(?:e|es|ing) renew\w* await\w* pending prepar\w+_for "
    r"(?:will|to)_(?:be|have) "
    r"if unless whether once until must should need\w* requir\w+ only_(?:from|use\w*) only(?=_$) "
    r"(?:check|confirm|request|ask|demand|insist|look)(?:s|ing)? verif(?:y|ies|ying) rather_than "
    r"instead_of (?:those|anyone)_who"
)
_NEW_VERB = re.compile(r" and (?=(?:is|are|holds?|has) )")
_LAPSED = any_of(
    r"laps\w+ expir(?:ed) pending withdrawn suspended revoked missing unknown false none "
    r"(?:is|are)_(?:not|required|needed) requirements? rule in_progress under_?way"
)
_DEMANDS = any_of(r"must should needs? needed requir\w+ only")
_ANSWERED_NO = re.compile(r"\w*: (?:no|false|none|n/a|-)\s*$", re.I)

ANY = ""
"""The key of a certificate or licence that has no name."""
FAME = "a track record"
_AUTHORISED = "authori"


class Credential(NamedTuple):
    """A credential that a text says someone has."""

    start: int
    end: int
    key: str
    """A standard, a body or a trade, with neither case nor spaces, or `ANY`, or `FAME`."""
    is_standard: bool
    root: str
    """How its word starts: `certi` for certified and certificate."""
    sure: bool
    """False if it may be no one's: "ISO 8601-compliant dates", "a change approved by Legal"."""


def credentials(text: str) -> Iterator[Credential]:
    """Those that the text states as held."""
    for found in _CREDENTIAL.finditer(text):
        around = clause(text, *found.span())
        if _UNCLAIMED.search(_NEW_VERB.split(around.before)[-1]) or _LAPSED.search(
            " ".join(around.after.split()[:5])
        ):
            continue
        name = found["standard"] or found["by"] or found["body"] or found["trade"]
        key = _key(name) if name else FAME if found["fame"] else _kind(found, around)
        audited = bool(found["standard"] and (_AUDITED.fullmatch(key) or not key[-1].isdigit()))
        if found["standard"]:
            held = _is_held(sentence(text, *found.span()), around, audited=audited)
        else:
            held = bool(name or found["fame"]) or _is_a_standing(found, around)
        if held:
            complies = _COMPLIANT.search(found[0] + around.after[:20])
            sure = audited or not (complies or (found["body"] and _ENDORSES.match(found[0])))
            root = found[0][:5].casefold()
            yield Credential(*found.span(), key, bool(found["standard"]), root, sure)


def _kind(found: re.Match[str], around: Around) -> str:
    """What no other certificate stands in for: "a NICEIC licence", "certified organic"."""
    if found[0].casefold().startswith(_AUTHORISED):
        return _AUTHORISED
    issuer = re.search(r"\b[A-Z]{3,} $", around.before) if found["paper"] else None
    kind = issuer or re.match(" (?:organic|kosher|halal)", around.after)
    return _key(kind[0].strip()) if kind else ANY


def _is_held(whole: Around, around: Around, *, audited: bool) -> bool:
    """Whether a standard is someone's certificate, unlike that of "SAE 1020 steel"."""
    if _ATTESTS.match(whole.after) or _COMPLIANT.match(around.after):
        return True
    if said := _ATTESTED.search(whole.before):
        return audited or not said["held"] or bool(_ENDS.match(around.after))
    return audited and not _A_SUBJECT.match(around.after)


def _is_a_standing(found: re.Match[str], around: Around) -> bool:
    """Text is licensed, a payment authorised and a server has a certificate: none of that is."""
    before, after = around
    if _NO_STANDING.match(after):
        return False
    if found["paper"]:
        return bool(_HOLDS.search(before)) and not _OF_A_THING.search(before)
    word = found[0].casefold()
    if word.startswith(_AUTHORISED):
        return bool(_A_DEALER.match(after))
    passive = before.endswith((" is ", " are ", " be ", " has ", " have ")) or not after.strip()
    return not (passive and word in ("vetted", "bonded", "chartered"))


class Holdings:
    """What the record says of each participant's credentials."""

    def __init__(
        self,
        request: LoadedRequest,
        own: Mapping[str, list[str]],
        names: Names,
        suppliers: set[str],
    ) -> None:
        self.request, self.names, self.suppliers = request, names, suppliers
        self._said: dict[str | None, list[str]] = defaultdict(list)
        """Sentences by participant. Those under None could be about anyone."""
        self._demands: list[str] = []
        for who, texts in own.items():
            self._said[who] += [part for text in texts for part in SENTENCE_END.split(text)]
        citers: dict[str | None, set[str]] = defaultdict(set)
        for each in request.participants:
            cited = [c.source for c in each.capabilities] + [c.source for c in each.conditions]
            for name in cited:
                citers[name].add(each.id)
        for source in request.sources:
            self._share_out(source.text, citers[source.id], names)
        for text in (request.goal, request.context, *request.constraints):
            self._share_out(text, set(), names)
        self._demands += [*request.constraints]

    def has(self, who: str | None, credential: Credential) -> bool:
        """Whether the record gives it to this participant or, for None, to no one by name."""
        if any(_is_struck(text, credential) for text in self._said[who]):
            return False
        if any(_bears_out(text, credential) for text in self._said[who]):
            return True
        # A plan may repeat a rule, "only certified welders", but not say that Alder meets it.
        demands = [] if who and credential.is_standard else self._demands
        return any(_names(text, credential) for text in _in_its_words(demands, credential))

    def about_anyone(self, credential: Credential) -> bool:
        """Whether a sentence that names no one has it, such as "All suppliers hold ISO 9001"."""
        said = _in_its_words(self._said[None], credential)
        return any(_bears_out(text, credential) for text in said)

    def _share_out(self, text: str, citers: set[str], names: Names) -> None:
        """A sentence is about those it names. Naming none, it goes on about the same ones."""
        about: set[str | None] = set()
        for part in SENTENCE_END.split(text):
            if named := {mention.who for mention in names.mentions(part)}:
                about = {*named, *(citers if len(citers) == 1 else ())}
            elif _DEMANDS.search(part):
                self._demands.append(part)
            for who in about or citers or {None}:
                self._said[who].append(part)


def _in_its_words(texts: list[str], credential: Credential) -> list[str]:
    """What is said of no one bears out a nameless credential only in the very same word."""
    return [text for text in texts if credential.key or credential.root in text.casefold()]


def _is_struck(text: str, credential: Credential) -> bool:
    """As in "ISO 9001 (expired 2026-08-31)", which outweighs the row that it was read from."""
    found = _names(text, credential) if credential.is_standard else None
    remark = found and re.match(r"[:\d]* \((.*?)\)", text[found.end() :])
    return bool(remark and _LAPSED.search(remark[1]))


def _bears_out(text: str, credential: Credential) -> bool:
    """Whether a sentence of the record has the credential, and not as lacking."""
    found = _names(text, credential)
    if not found or _ANSWERED_NO.search(text):
        return False
    before, after = clause(text, *found.span())
    return not _UNCLAIMED.search(before) and not _LAPSED.search(after)


def _names(text: str, credential: Credential) -> re.Match[str] | None:
    if credential.key == FAME:
        return _A_PAST.search(text)
    if credential.key == ANY:
        return _ANY_PAPER.search(text) or _CREDENTIAL.search(text) or _CHECKED.search(text)
    spaced = r"(?:/[A-Z]+)?[\W_]{0,2}".join(map(re.escape, credential.key))
    return re.search(rf"(?<![^\W\d_]){spaced}(?!\d)", text, re.I)


def _key(name: str) -> str:
    """`ISO/IEC 27001` and `ISO 27001` are one standard, as are `NSF/ANSI 61` and `NSF 61`."""
    return "".join(words(re.sub(r"/[A-Z]+|s$", "", name)))


# What may stand between a holder and its credential: "Alder, which is also fully certified".
_LINK = re.compile(
    r"(?:[\s,(:'’-]|\b(?:s|is|are|being|which|who|holds?|has|have|an?|all|both|each|also|already|"
    r"fully|its|their|own|and|to|certified|accredited|[A-Z]{2,6}[ /-]?\d+)\b){0,30}"
)
_AND = re.compile(r",? and |, | & ")
_EVERY_SUPPLIER = any_of("(?:both|all|each|every)(?:_\\w+)?_(?:suppliers?|vendors?|firms)")
_ELSEWHERE = any_of("from by at with via through uses? hires? to_(?:an?|the)")


def unrecorded_credentials(
    passage: Passage, found: list[Credential], cast: set[str], holdings: Holdings
) -> Iterator[Fault]:
    """Each credential that is not on record for the one who is said to have it."""
    for at, credential in enumerate(found):
        # In "certified to NSF 61" the standard is the claim.
        beside = [each for each in found[max(0, at - 1) : at + 2] if each.is_standard]
        if not credential.is_standard and any(_gap(credential, each) < 8 for each in beside):
            continue
        quote = passage.text[credential.start : credential.end]
        if holdings.names.mentions(quote):  # Approved by the council is a step of the plan.
            continue
        around = sentence(passage.text, credential.start, credential.end)
        if holders := _holders(passage, credential, cast, holdings):
            lacking = [who for who in holders if not holdings.has(who, credential)]
            if not lacking or holdings.about_anyone(credential):
                continue
            whom = listed(quoted(holdings.request.name_of(who)) for who in lacking)
        else:
            named = {mention.who for mention in holdings.names.mentions(around.both)}
            if any(holdings.has(who, credential) for who in (None, *cast, *named)):
                continue
            whom = "anyone in the plan"
        advice = f"is not on record for {whom}. Leave it out, or make getting it a stage."
        language = language_code(holdings.request.language)
        last = holdings.names.mentions(around.before)[-1:]
        sure = credential.sure or bool(last and _LINK.fullmatch(around.before, last[0].end))
        sure &= language == ENGLISH or is_affirmed(around.both, language)
        yield Fault("unrecorded_credential", quote, advice, sure)


def _holders(
    passage: Passage, credential: Credential, cast: set[str], holdings: Holdings
) -> list[str]:
    """Who is said to have it. Empty unless the sentence makes that plain."""
    before, after = sentence(passage.text, credential.start, credential.end)
    following = holdings.names.mentions(after)[:1]
    if following and re.fullmatch(
        r"(?::\d+)?(?:[ -]certified| supplier)* ", after[: following[0].start]
    ):
        return [following[0].who]
    if (everyone := _EVERY_SUPPLIER.search(before)) and _LINK.fullmatch(before, everyone.end()):
        return sorted(cast & holdings.suppliers)
    named = holdings.names.mentions(before)
    between = before[named[-1].end :] if named else before
    subject = [named[-1].who] if named else passage.actors[:1]
    if not (named and _LINK.fullmatch(between)):
        # A supplier that "casts them to IATF 16949" claims it too.
        supplies = holdings.suppliers.intersection(subject) and not _ELSEWHERE.search(between)
        return subject if supplies and (named or len(passage.actors) == 1) else []
    if re.search(r"\b(?:are|both|all|each|hold|have)\b", between):
        while len(named) > 1 and _AND.fullmatch(before, named[-2].end, named[-1].start):
            named.pop()
            subject.insert(0, named[-1].who)
    return subject


def _gap(a: Credential, b: Credential) -> int:
    return max(a.start - b.end, b.start - a.end)
