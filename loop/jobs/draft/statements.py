"""Read documents in parts: who is in each, then what each sentence says of whom."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from loop.jobs.draft.cues import (
    is_name,
    only_restricts,
    restricts,
    sets_a_rule,
    speaks_of_us,
    subject,
)
from loop.jobs.draft.names import name_words
from loop.jobs.draft.questions import (
    OTHER,
    Desk,
    Question,
    chosen,
    items_of,
    text_of,
)
from loop.jobs.schemas import choice, record, short_text, some
from loop.jobs.state import Steps
from loop.readers.figures import figures, states
from loop.records.draft import DraftDocument
from loop.records.text import listed, quoted, words

US, NOBODY = "us", "nobody"
OFFER, RESTRICTION, RULE = "offer", "restriction", "our_rule"
KINDS = (OFFER, RESTRICTION, RULE, OTHER)

_PART_SENTENCES = 30
_PART_LENGTH = {True: 1500, False: 6000}  # Characters, for a small model and for a large one.
_MOST_PARTIES = 20


class Line(NamedTuple):
    """One sentence of one document."""

    document: DraftDocument
    number: int
    """Its place among the document's sentences, from 0."""

    @property
    def text(self) -> str:
        return self.until(self)

    @property
    def is_heading(self) -> bool:
        return self.document.sentences[self.number].is_heading

    def until(self, last: "Line") -> str:
        """The words from this sentence to the end of another, on one line."""
        spans = self.document.sentences
        return " ".join(
            self.document.text[spans[self.number].start : spans[last.number].end].split()
        )


class Statement(NamedTuple):
    """What a sentence says of one party."""

    line: Line
    who: str
    kind: str
    what: str


class Part(NamedTuple):
    """Sentences that are read together."""

    step: str
    before: list[Line]
    """What the reader needs from further up: the title, the last heading, the last sentence."""
    lines: list[Line]

    @property
    def document(self) -> DraftDocument:
        return self.lines[0].document

    @property
    def shown(self) -> dict[str, Any]:
        """For the templates. Every question about the part starts with it, so it can be cached."""
        text = [each.text for each in (*self.before, *self.lines)]
        return {"name": self.document.name, "text": text}


class Reading(NamedTuple):
    statements: list[Statement]
    our_name: str
    """What the goal calls those who want it, if it names them."""


def cited(first: Line, last: Line) -> dict[str, Any]:
    """The `source` and `quote` for these sentences."""
    return {"source": first.document.id, "quote": first.until(last)}


def sources(
    documents: Sequence[DraftDocument], citing: Iterable[dict[str, Any]]
) -> list[dict[str, str]]:
    """The request's entries for the documents that are cited."""
    ids = {each.get("source") for each in citing}
    return [
        {"id": each.id, **({"path": each.path} if each.path else {"text": each.text})}
        for each in documents
        if each.id in ids
    ]


def read_documents(desk: Desk, documents: Sequence[list[Line]]) -> Steps[Reading]:
    """A small model takes one part at a time, so that its text stays in the cache."""
    parts = [part for each in documents for part in _parts(each, _PART_LENGTH[desk.small])]
    statements: list[Statement] = []
    our_name = ""
    latest: dict[str, list[str]] = {}
    for group in [[part] for part in parts] if desk.small else [parts]:
        questions = []
        found = yield from desk.ask([_parties(desk, part) for part in group])
        for part, (ours, others) in zip(group, found, strict=True):
            our_name = our_name or ours
            names = list(dict.fromkeys([*others, *latest.get(part.document.id, [])]))
            latest[part.document.id] = others or names
            asked = [line for line in part.lines if not line.is_heading and words(line.text)[1:]]
            for lines in [[line] for line in asked] if desk.small else [asked] * bool(asked):
                questions.append(_sentences(desk, part, lines, [*names, US, NOBODY]))
        for answer in (yield from desk.ask(questions)):
            statements += answer
    return Reading(statements, our_name)


def unfounded(text: str, quote: str) -> str | None:
    """A figure in a model's words that the quote does not have."""
    wrong = (f for f in figures(text) if not any(states(quote, value) for value in f.values))
    return next((text[figure.start : figure.end] for figure in wrong), None)


def _parts(read: list[Line], length: int) -> Iterator[Part]:
    """A part that is half full ends at the next heading."""
    groups: list[list[Line]] = [[]]
    size = 0
    for line in read:
        full = max(size / length, len(groups[-1]) / _PART_SENTENCES)
        if full >= 1 or (full >= 0.5 and line.is_heading):
            groups.append([])
            size = 0
        groups[-1].append(line)
        size += len(line.text)
    heading, last = None, 0
    for number, lines in enumerate(filter(None, groups), 1):
        first, document = lines[0], lines[0].document
        above = {0} if first.is_heading else {0, heading or 0, last}
        before = [Line(document, i) for i in sorted(above) if i < first.number]
        last = lines[-1].number
        yield Part(f"{document.id}.{number}", before, lines)
        heading = next((line.number for line in reversed(lines) if line.is_heading), heading)


def _parties(desk: Desk, part: Part) -> Question[tuple[str, list[str]]]:
    in_goal = set(name_words(desk.goal))
    in_text = {
        *words(text := " ".join([part.document.name, *part.shown["text"]])),
        *name_words(text),
    }

    def read(answer: dict[str, Any], faults: list[str]) -> tuple[str, list[str]]:
        ours = text_of(answer.get("us"))
        ours = ours if ours[:1].isupper() and in_goal.issuperset(name_words(ours)) else ""
        names: dict[tuple[str, ...], str] = {}
        for name in map(text_of, items_of(answer.get("others"))):
            name = name.removeprefix("The ").removeprefix("the ")
            if not (own := name_words(name)) or name.lower() in (US, "we", NOBODY, ours.lower()):
                continue
            if desk.small and not is_name(name):
                continue
            if (in_text | in_goal).issuperset(own):
                names.setdefault(own, name)
            else:
                faults.append(f"The name {quoted(name)} is not in the text.")
        return ours, list(names.values())

    return Question(
        f"parties.{part.step}",
        part.document.name,
        desk.render("parties", part=part.shown),
        record({"others": some(short_text(60), _MOST_PARTIES), "us": short_text(60)}),
        read,
    )


def _sentences(
    desk: Desk, part: Part, lines: list[Line], names: list[str]
) -> Question[list[Statement]]:
    numbered = {f"s{line.number + 1}": line for line in lines}

    def read(answer: dict[str, Any], faults: list[str]) -> list[Statement]:
        faults += [f"There is no sentence {quoted(key)}." for key in answer if key not in numbered]
        found: list[Statement] = []
        for key, line in numbered.items():
            if key not in answer:
                faults.append(f"{key}, {quoted(line.text)}, got no answer.")
            for item in items_of(answer.get(key)):
                if isinstance(made := _statement(item, line, names), str):
                    faults.append(f"{key}, {quoted(line.text)}: {made}")
                else:
                    found += _with_restriction(made)
        return found

    who, kinds = _narrowed(part, lines[0], names) if desk.small else (names, list(KINDS))
    statement = record({"who": choice(who), "kind": choice(kinds), "what": short_text(100)})
    texts = {key: line.text for key, line in numbered.items()}
    return Question(
        f"sentences.{part.document.id}.{lines[0].number + 1}.{len(part.document.sentences)}",
        part.document.name,
        desk.render("sentences", part=part.shown, names=names, sentences=texts),
        record(dict.fromkeys(numbered, some(statement, 2 if desk.small else 6, 1))),
        read,
    )


def _narrowed(part: Part, line: Line, names: list[str]) -> tuple[list[str], list[str]]:
    """The parties and the kinds that a sentence's own words leave open."""
    earlier = [each for each in (*part.before, *part.lines) if each.number < line.number]
    heading = next((each.text for each in reversed(earlier) if each.is_heading), "")
    others = [name for name in names if name not in (US, NOBODY)]
    kinds = [kind for kind in KINDS if kind != OFFER or not only_restricts(line.text)]
    if meant := subject(line.text, [each.text for each in earlier], heading, others):
        return [meant], [kind for kind in kinds if kind != RULE]
    said = set(name_words(f"{heading} {line.text}"))
    if speaks_of_us(f"{heading} {line.text.split()[0]}"):
        kinds.remove(RESTRICTION if sets_a_rule(line.text) else RULE)
        return [*(name for name in others if said.issuperset(name_words(name))), US], kinds
    return names, kinds


def _statement(item: object, line: Line, names: list[str]) -> Statement | str:
    """The statement, or what is wrong with it."""
    given = item if isinstance(item, dict) else {}
    who, kind = chosen(given.get("who"), names), chosen(given.get("kind"), KINDS)
    what = text_of(given.get("what")) if kind == OFFER else ""
    if not kind:
        return f"`kind` must be one of {listed(KINDS)}."
    if not who and kind != OTHER:
        return f"{quoted(given.get('who'))} is none of the parties: {listed(names, 50)}."
    if figure := unfounded(what, line.text):
        return f"{quoted(what)} has the figure {quoted(figure)}, and the sentence does not."
    return Statement(line, who or NOBODY, kind, what)


def _with_restriction(statement: Statement) -> list[Statement]:
    """A party's terms are not lost by being taken for part of its offer."""
    if statement.kind != OFFER or not restricts(statement.line.text):
        return [statement]
    restriction = statement._replace(kind=RESTRICTION, what="")
    return [restriction] if restricts(statement.what) else [statement, restriction]
