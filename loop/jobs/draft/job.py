"""The `draft` job as a whole: the order of its questions, and what the result holds."""

from collections.abc import Mapping, Sequence
from typing import Any

from loop.jobs.draft.assembly import Findings, assemble, is_our_rule
from loop.jobs.draft.corrections import Correction, Quoted, hear, takes_back
from loop.jobs.draft.limits import PRICE, Limits, read_limits
from loop.jobs.draft.mentions import mentions
from loop.jobs.draft.names import merged, name_words
from loop.jobs.draft.needs import needs
from loop.jobs.draft.offers import read_offers
from loop.jobs.draft.questions import Desk
from loop.jobs.draft.sifting import sifted
from loop.jobs.draft.statements import NOBODY, US, Line, Reading, Statement, read_documents
from loop.jobs.draft.tables import read_tables
from loop.jobs.draft.tender.building import build_tender
from loop.jobs.draft.tender.shapes import is_tender, labelled, shape_of
from loop.jobs.prompts import renderer
from loop.jobs.state import Objection, Steps, expect_same
from loop.readers.drafting import sheet_of
from loop.records.calls import Usage
from loop.records.draft import Draft, DraftInputs
from loop.records.request import Participant
from loop.records.result import JobResult, Outcome
from loop.records.text import quoted

_REMARKS = {"dropped", "doubts", "missing"}


class DraftJob:
    def __init__(self, inputs: DraftInputs) -> None:
        if any(not 0 <= sheet.header < len(sheet.rows) for sheet in inputs.sheets):
            raise Objection("has a table whose headings are not among its rows")
        self.inputs = inputs
        self.desk = Desk(
            renderer(inputs.templates, "draft"), inputs.goal, inputs.strategy == "steps"
        )
        self.request: dict[str, Any] = {}
        self.basis: dict[str, str] = {}
        self._sheets = list(map(sheet_of, inputs.sheets))
        self._headers = [s.rows[x.header] for s, x in zip(self._sheets, inputs.sheets, strict=True)]

    def steps(self) -> Steps[Outcome]:
        desk, asks = self.desk, self.inputs.strategy != "none"
        shapes = list(map(shape_of, self._sheets))
        if asks and shapes and (is_tender(shapes) or not needs(desk.goal)):
            shapes = yield from labelled(desk, shapes, self._headers)
        if is_tender(shapes) or not asks:
            request, self.basis = build_tender(desk, shapes, self.inputs.documents), {}
        else:
            request, self.basis = yield from self._from_notes()
        if not request:
            return "exhausted"
        questions = list(dict.fromkeys(desk.unsettled))
        self.request = ({"unsettled": questions} if questions else {}) | request
        return "passed"

    def _from_notes(self) -> Steps[tuple[dict[str, Any], dict[str, str]]]:
        """A request with offers, in tables or in prose, and the basis of its limits."""
        desk, inputs = self.desk, self.inputs
        reading = yield from read_documents(desk, sifted(desk, inputs.documents))
        limits = Limits([])
        if inputs.sheets or _has_prices(reading.statements):
            rules = {
                s.line.text: s.line.document.name for s in reading.statements if is_our_rule(s)
            }
            limits = yield from read_limits(desk, [(name, text) for text, name in rules.items()])
        tables = yield from read_tables(desk, limits, self._sheets, self._headers)
        in_tables = [each.name for each in tables.rows.participants]
        statements = self._under_one_name(reading, in_tables)
        offers = []
        if limits.first("quantity_needed") or limits.first("total_budget"):
            # A party's row has its figures. Those in the notes would count its capacity twice.
            offers = yield from read_offers(
                desk, limits, _lines(statements, {*in_tables, US, NOBODY})
            )
        offering = {each.who for each in offers}
        desk.unsettled += [
            f"{line.document.name}: {quoted(line.text, 200)} may take back an offer of "
            f"{quoted(who)}. If so, correct or delete that capability."
            for line, who, _, _ in statements
            if who in offering and takes_back(line.text)
        ]
        corrections = self._corrections(tables.rows.participants, limits, statements)
        found = Findings(reading.our_name, statements, limits, offers, tables, corrections)
        request, basis = assemble(desk, found, inputs.documents)
        if in_tables or any("capabilities" in each for each in request.get("participants", [])):
            return request, basis
        return {}, {}

    def _corrections(
        self, parties: Sequence[Participant], limits: Limits, statements: list[Statement]
    ) -> list[Correction]:
        """Of the tables' prices. Only an offer's first price can be written over."""
        offers = [(p.id, c) for p in parties for c in p.capabilities if c.facts.get(PRICE)]
        if not offers:
            return []
        tables = Quoted(
            {each.id: each.name for each in parties},
            {each.id: each.name for _, each in offers},
            {(who, c.id): [c.facts, *(c.facts | b for b in c.breaks)] for who, c in offers},
            {each.id: limits.currency for each in parties},
            certificates=limits.certificates,
        )
        ids = {each.name: each.id for each in parties}
        about = {
            (s.line.document.id, s.line.number): ids.get(s.who, s.who)
            for s in statements
            if s.who not in (US, NOBODY)
        }
        found = hear(self.desk, tables, self.inputs.documents, about).corrections
        self.desk.unsettled += [
            f"{each.line.document.name}: {quoted(each.line.text, 200)} corrects a price break, or "
            "a price for several. Correct the table."
            for each in found
            if len(each.facts) > 1
        ]
        return [each for each in found if len(each.facts) == 1]

    def failure(self) -> str:
        if self.inputs.strategy == "none":
            causes = self.desk.unsettled[:3]
            return " ".join(
                ["No table has a bid that can be read, so no request was written.", *causes]
            )
        return (
            "The model found nothing in the files that anyone can do for this goal, so no request "
            "was written. Check the files and the goal, or use another model."
        )

    def result(self, common: JobResult, _spent: Mapping[int, Usage]) -> Draft:
        return Draft(
            **dict(common),
            goal=self.inputs.goal,
            request=self.request,
            basis=self.basis,
            output=self.inputs.output,
            unsettled=list(dict.fromkeys(self.desk.refused + self.desk.unsettled)),
            **{name: list(dict.fromkeys(getattr(self.desk, name))) for name in _REMARKS},
        )

    def verify(self, logged: Draft, expected: Draft) -> str | None:
        dumps = (each.model_dump(exclude={"output"}) for each in (logged, expected))
        expect_same(next(dumps), next(dumps), ("result",))
        return "that the logged texts and rows are those of the files"

    def _under_one_name(self, reading: Reading, in_tables: list[str]) -> list[Statement]:
        spellings = [each.who for each in reading.statements if each.who not in (US, NOBODY)]
        ours = [reading.our_name] if reading.our_name else []
        names = merged([*ours, *spellings], in_tables)
        for spelling, name in names.items():
            if name_words(spelling) != name_words(name):
                self.desk.doubts.append(f"{quoted(spelling)} is taken to be {quoted(name)}.")
        if ours and (us := names[reading.our_name]) not in in_tables:
            names = {spelling: US if name == us else name for spelling, name in names.items()}
        return [each._replace(who=names.get(each.who, each.who)) for each in reading.statements]


def needs_model(inputs: DraftInputs, *, is_named: bool) -> bool:
    """Whether a model would read what plain headings do not say. `is_named` if one was chosen."""
    shapes = [shape_of(sheet_of(each)) for each in inputs.sheets]
    plain = {each.sheet.file for each in shapes if each.is_plain}
    is_whole = plain == {each.path for each in inputs.sheets}
    if is_tender(shapes):
        return is_named and not is_whole
    has_notes = any(not each.name.lower().endswith(".eml") for each in inputs.documents)
    return is_named or has_notes or not (is_whole and any(each.has_bids for each in shapes))


def _has_prices(statements: list[Statement]) -> bool:
    """Whether any other party's sentence has an amount of money, or a number with cents."""
    return any(
        mention.kind == "money" or mention.value % 1
        for each in statements
        if each.who not in (US, NOBODY)
        for mention in mentions(each.line.text)
    )


def _lines(statements: list[Statement], skipped: set[str]) -> dict[str, list[Line]]:
    """The sentences about each party, each once."""
    found: dict[str, list[Line]] = {}
    for line, who, _, _ in statements:
        if who not in skipped and not any(line is each for each in found.get(who, [])[-1:]):
            found.setdefault(who, []).append(line)
    return found
