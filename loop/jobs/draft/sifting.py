"""Choose the sentences that a model reads: none that is only quoted, and of long files the best."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from loop.jobs.draft.cues import sets_a_rule
from loop.jobs.draft.needs import forms
from loop.jobs.draft.questions import Desk
from loop.jobs.draft.statements import Line
from loop.readers.figures import figures
from loop.readers.sentences import voices
from loop.records.draft import DraftDocument
from loop.records.text import counted, quoted

MOST_READ = {True: 300, False: 1200}
"""Sentences, for a small model and for a large one."""

_SHORT = 100  # Sentences of a document that comes before the long ones, whole.
_RARE = 0.05  # The share of sentences in which a word still tells them apart.
_SMALL_WORDS = forms("the and for from with that this most least within get all our are not")


def sifted(desk: Desk, documents: Sequence[DraftDocument]) -> list[list[Line]]:
    """For each document, in order. The desk is told what is not read."""
    own = [_own(desk, each) for each in documents]
    room, lines = MOST_READ[desk.small], [line for each in own for line in each]
    if len(lines) <= room:
        return own
    wanted = {word for word in forms(desk.goal) - _SMALL_WORDS if len(word) > 2}
    texts = [line.text for line in lines]
    shared = [forms(text) & wanted for text in texts]
    counts = Counter(word for each in shared for word in each)
    scores, priced, seen = {}, set(), set()
    for i, (line, text) in enumerate(zip(lines, texts, strict=True)):
        has_figure = bool(re.search(r"\d", text))
        if has_figure and any(each.kind == "money" for each in figures(text)):
            priced.add(i)
        rarity = (math.log(len(lines) / counts[w]) for w in sorted(shared[i]))
        score = sum(each for each in rarity if each > -math.log(_RARE)) + 8 * (i in priced)
        score += 2 * bool(score and has_figure and sets_a_rule(text))
        score += 100 * (len(line.document.sentences) <= _SHORT)
        if score and (text not in seen or score >= 100 or i in priced):
            scores[i] = round(score, 6)
        seen.add(text)
    kept: set[int] = set()
    for i in sorted(scores, key=lambda i: -scores[i]):
        # Its neighbours may name the party, or give the rest of its terms.
        if len(kept) + len(around := set(range(max(i - 1, 0), min(i + 3, len(lines))))) > room:
            break
        kept |= around
    chosen: dict[str, list[Line]] = {each.id: [] for each in documents}
    for i in sorted(kept):
        chosen[lines[i].document.id].append(lines[i])
    unread = {lines[i].document.id: lines[i] for i in sorted(priced - kept, reverse=True)}
    for document, every in zip(documents, own, strict=True):
        if len(read := chosen[document.id]) < len(every):
            desk.dropped.append(
                f"{document.name}: {len(read):,} of its {len(every):,} sentences were read: those "
                "with money or the goal's words, and their neighbours."
            )
        if first := unread.get(document.id):
            desk.unsettled.append(
                f"{document.name}: has more prices than a draft reads, such as "
                f"{quoted(first.text, 120)}. Draft again from the pages that bear on the goal."
            )
    return list(chosen.values())


def _own(desk: Desk, document: DraftDocument) -> list[Line]:
    spoken = voices(document.text, document.sentences)
    lines = [Line(document, number) for number, voice in enumerate(spoken) if voice != "quoted"]
    skipped = sum(
        voice == "quoted" and not each.is_heading
        for voice, each in zip(spoken, document.sentences, strict=True)
    )
    if skipped:
        desk.dropped.append(
            f"{document.name}: {counted(skipped, 'sentence')} of an earlier message, which it "
            "quotes. If that counts, add it as a file of its own."
        )
    return lines
