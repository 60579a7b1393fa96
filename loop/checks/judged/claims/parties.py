"""Participants who are given work in a sentence, although excluded or not in the plan."""

import re
from collections.abc import Iterator

from loop.checks.judged.claims.prose import (
    Fault,
    Mention,
    Passage,
    any_of,
    clause,
    ending_in,
    is_affirmed,
    sentence,
)
from loop.checks.judged.claims.record import Record
from loop.records.text import fold, quoted

_WORK = any_of(
    r"buy\w* bought order\w* purchas\w+ sourc\w+ procur\w+ (?:sub)?contract\w* outsourc\w+ hir\w+ "
    r"rent\w* borrow\w* award\w* plac\w+ sen[dt]\w* ship\w* deliver\w* suppl(?:y|ies|ied|ying) "
    r"provid\w+ mak\w+ made buil[dt]\w* cast\w* pour\w* machin(?:e|es|ed) produc(?:e|es|ed) "
    r"carr(?:y|ies|ied) haul\w* driv\w+ run\w* handl\w+ do(?:es|ne)? train\w* teach\w* taught "
    r"inspect\w* test\w* check\w* review\w* repair\w* fund\w* pa(?:y|ys|id) cover\w* host\w* "
    r"writ\w+ collect\w* stor(?:e|es|ed) finish\w* com(?:e|es) go(?:es)? tak\w+ gets? top\w*_up "
    r"split\w* rest remainder balance assign\w* delegat\w+ allocat\w+ entrust\w* hand(?:s|ed)? "
    r"work(?:s|ed|ing)? partner\w* book\w* rel(?:y|ies) held meets? brings?"
)
_ENGAGES = ending_in(
    r"(?:us(?:e|es|ing)|hir(?:e|es|ing)|pay(?:s|ing)?|engag(?:e|es|ing)|ask(?:s|ing)?|"
    r"contracts?|commissions?|brings?_in|gives?|awards?|sends?|has|have|lets?|books?|"
    r"enlists?|appoints?|involves?|retains?|selects?|chooses?)(?:_the)?"
)
_FROM = ending_in(r"(?:from|by|to|with|at|through|via|in|on)(?:_the)?")
_LISTED = re.compile(r"(?:,|,? and|,? or| &) (?:the )?$")
_DOES = re.compile(
    r"(?:,[^,]{1,80},)?(?: (?:will|shall|then|also|now|first|\w+ly|(?:is|are) to))* (\w+)", re.I
)
_IS_ENGAGED = re.compile(
    r" (?:is|are|will be|becomes?)(?: (?:then|also))? (?:responsible|in charge|hired|engaged|used|"
    r"contracted|asked|paid|given|assigned|awarded|chosen|brought in|"
    r"(?:the|a|our) (?:back-?up|second|main|sole|new|chosen) )"
)
# Verbs that describe someone, where others give them something to do.
_DESCRIBES = any_of(
    r"be have is was has does needs requires wants costs charges quotes offers lacks "
    r"fails misses exceeds remains? stays? seems looks loses drops sits falls as its this plus "
    r"versus prices terms bids meets ranks holds(?=_(?-i:[A-Z]{2})) "
    r"takes(?=_(?:too|longer|\w+_(?:days|weeks|months)))"
)
_SET_ASIDE = any_of(
    r"no not none nothing never nor neither without(?!_(?:delay|fail)) cannot \w+n['’]t unlike "
    r"than instead avoid\w* exclu\w+ bar(?:s|red) replac\w+ drop(?:s|ped|ping)? skip\w* "
    r"rul\w+_out le(?:ft|aves?)_out "
    r"away stop\w* cancel\w* ends? compar\w+ versus vs against too would could might was were had "
    r"used_to previous\w* former\w* current\w* today last_(?:year|time) reliance depend\w+ "
    r"(?:switch|mov|shift)\w*(?:_\w+){0,3}_from (?:gets?|requests?|obtains?)(?:_\w+){0,2}_quot\w+"
)
_DENIED = re.compile(r"\W*(?:\w+ ){0,3}?(?:no|not|nothing|none|never|too|only|\w+n['’]t)\b", re.I)
_WEIGHED = any_of(
    r"but(?!_(?-i:[A-Z])) however slower dearer cheaper higher longer so_(?:this|the)_plan"
)
_REASON = ending_in("because since as although though whereas given")
_FALLBACK = any_of(r"if should unless in_case fall-?back back-?up reserve later future next_time")


def absent_participants(passage: Passage, cast: set[str], record: Record) -> Iterator[Fault]:
    """Each outsider who is given work. One with no capabilities, such as the buyer, is none."""
    text, request = passage.text, record.request
    mentions = record.names.mentions(text) if record.names.may_name_others(text, cast) else []
    for at, mention in enumerate(mentions):
        excluded = fold(mention.who) in record.barred
        if mention.who in cast or not (excluded or record.participants[mention.who].capabilities):
            continue
        said = sentence(text, mention.start, mention.end).both
        affirmed = bool(excluded and passage.stage) and is_affirmed(said, record.language)
        if not (affirmed or _is_given_work(text, _with_companions(text, mentions, at))):
            continue
        who = quoted(request.name_of(mention.who))
        if excluded:
            advice = f"gives work to {who}, whom no plan may use. Do without it."
        elif not _FALLBACK.search(said):
            advice = f"gives work to {who}, who is not in the plan. Give it a role, or do without."
        else:
            continue
        before, after = clause(text, mention.start, mention.end)
        quote = text[mention.start - len(before) : mention.end + len(after)].strip()
        yield Fault("absent_participant", quote, advice, record.english or affirmed)


def _with_companions(text: str, mentions: list[Mention], at: int) -> tuple[int, int]:
    """The span of "Alder, Birch and Corvo", for any one of them."""

    def joined(a: Mention, b: Mention) -> bool:
        return text[a.end : b.start] != ", and " and bool(_LISTED.fullmatch(text, a.end, b.start))

    first = last = at
    while first > max(0, at - 8) and joined(mentions[first - 1], mentions[first]):
        first -= 1
    while last < min(len(mentions) - 1, at + 8) and joined(mentions[last], mentions[last + 1]):
        last += 1
    return mentions[first].start, mentions[last].end


def _is_given_work(text: str, span: tuple[int, int]) -> bool:
    before, after = clause(text, *span)
    whole = sentence(text, *span)
    if _SET_ASIDE.search(before) or _REASON.search(whole.before) or _DENIED.match(after):
        return False
    if _IS_ENGAGED.match(after) or (_ENGAGES.search(before) and not after.startswith(("'", "’"))):
        return True
    if _FROM.search(before):
        return bool(_WORK.search(whole.before) or re.search(r"\d (?:\w+ ){0,2}from $", before))
    if _SET_ASIDE.search(re.split(" (?:instead|rather|that|which) ", after)[0]):
        return False
    if _WEIGHED.search(whole.after):
        return False
    if after.startswith(("'s ", "’s ", "' ")):  # "Corvo's trucks carry the rest"
        verbs = after.split()[2:4]
        return any(_WORK.fullmatch(word) for word in verbs) and not _DESCRIBES.search(after)
    does = _DOES.match(whole.after)
    if not does or _DESCRIBES.match(whole.after, does.start(1)):
        return False
    is_verb = does[1].endswith("s") or " will " in does[0] or _WORK.fullmatch(does[1])
    return does[1].islower() and bool(is_verb)
