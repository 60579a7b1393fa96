"""Find a table in a sheet: its headings, and its rows of data among titles, totals and notes."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from loop.errors import InputError
from loop.readers.figures import amount_in
from loop.readers.tables.cells import ROWS_SEARCHED, Cell, Row, Sheet, heading_key
from loop.readers.tables.standing import (
    heads_withdrawn,
    is_estimate,
    is_out,
    may_withdraw,
    tells_of_withdrawal,
    withdraws_all,
)
from loop.readers.tables.stated import is_unit
from loop.records.text import listed, one_line, quoted, suggestion, words

_SUMS = "(grand |sub-? ?)?totals?|sum|summe|gesamt(summe)?|totale|totaal|合计|总计|小计|合計"
_TOTAL = re.compile(rf"({_SUMS}|average|median|minimum|maximum)\W*", re.IGNORECASE)
_NAMED_TOTAL = re.compile(rf"({_SUMS})\b.*|.* (sub-?)?total:?|avg|mean|min|max", re.I | re.DOTALL)
_MARK = re.compile(
    r"(?:(?<=[\w.)€£$%])|(?<=[\d€] ))([*†‡^]{1,3}|(?<![a-z])[¹²³⁴-⁹]{1,2}\)?|[(\[]\d[)\]])$"
)
_DITTO = re.compile(r"""["“”〃]|''|-"-|(?i:ditto|do\.|same as above)""")
_LISTED = 20


class Unusable(Exception):
    """A cell that rules out its row's offer."""

    def __init__(self, cell: Cell, cause: str, *, is_meant: bool = False) -> None:
        super().__init__(cause)
        self.cell = cell
        self.is_meant = is_meant
        """Whether the sheet means that there is no offer, and was not merely hard to read."""


@dataclass
class Layout:
    """Where a sheet's table is, and what was noticed as it was read."""

    sheet: Sheet
    header: Row
    columns: dict[str, int]
    """The position of each heading that was asked for."""
    notes: list[Row] = field(default_factory=list)
    """Titles, and the rows below the headings that are no data."""
    _remarks: dict[str, list[tuple[Cell, str]]] = field(default_factory=lambda: defaultdict(list))

    def heading(self, column: int) -> str:
        return " ".join(self.header.at(column).text.split())

    def place(self, cell: Cell) -> str:
        return self.sheet.place(cell, self.heading(cell.column))

    def error(self, cell: Cell, problem: str) -> InputError:
        return InputError(f"{self.place(cell)}: {problem}")

    def remark(self, cell: Cell, text: str | Callable[[], str], kind: str = "") -> None:
        """Only the first of one `kind` is told in full, and a function is called only for that."""
        found = self._remarks[kind]
        found.append((cell, text if isinstance(text, str) else "" if found else text()))

    def remarks(self) -> Iterator[str]:
        for kind, found in self._remarks.items():
            told = 1 if kind else _LISTED
            lines = [f"{self.place(cell)}: {text}" for cell, text in found[:told]]
            if others := dict.fromkeys(cell.address for cell, _ in found[told:]):
                lines[-1] += f" {'Likewise' if kind else 'Also left out:'} {listed(others, 8)}."
            yield from lines

    def text(self, row: Row, columns: Iterable[int], joint: str) -> str:
        """These cells of a row, each after its heading. Other columns may be private."""
        cells = (row.at(column) for column in sorted(set(columns)))
        return joint.join(f"{self.heading(c.column)}: {c.text}" for c in cells if c.text)

    def check_stands(self, row: Row, names: Sequence[int], *, is_bid: bool = True) -> None:
        """Raise Unusable for a row that is no offer by its own words. The bidder is named first."""
        self.check_words(row.cells)
        for cell in map(row.at, names):
            if cell.fault:
                raise Unusable(cell, cell.fault)
        if is_estimate((cell := row.at(names[0])).text) and is_bid:
            raise Unusable(cell, f"{quoted(cell.text)} is no bidder", is_meant=True)
        self.check_footnote(cell)

    def check_words(self, cells: Iterable[Cell]) -> None:
        """Raise Unusable if one of an offer's cells withdraws it."""
        for cell in cells:
            if not cell.stored and is_out(self.header.at(cell.column).text, cell.text):
                raise Unusable(cell, f"it says {quoted(cell.text)}", is_meant=True)
            if cell.comment:
                _check_comment(cell)

    def check_notes(
        self, row: Row, who: str, what: str, is_offered: Callable[[str], bool], *, is_sole: bool
    ) -> None:
        """Raise Unusable if a note says that a bidder withdrew this, or all that it offered.

        On the sheet of a sole bidder, it need not be named.
        """
        for cell, end in self._withdrawn_sections:
            if cell.row < row.number < end:
                raise Unusable(cell, f"it stands under {quoted(cell.text)}", is_meant=True)
        for cell in self._withdrawals:
            is_named = spelt(who) in spelt(cell.text) or (is_sole and withdraws_all(cell.text))
            if is_named and (spelt(what) in spelt(cell.text) or not is_offered(spelt(cell.text))):
                raise Unusable(cell, f"it says {quoted(cell.text, 120)}", is_meant=True)

    @cached_property
    def _withdrawn_sections(self) -> list[tuple[Cell, int]]:
        """The title of each, and the row of the next."""
        titles = [row.filled[0] for row in self.notes if len(row.filled) == 1]
        return [
            (title, min((c.row for c in titles if c.row > title.row), default=sys.maxsize))
            for title in titles
            if title.row > self.header.number and heads_withdrawn(title.text)
        ]

    @cached_property
    def _withdrawals(self) -> list[Cell]:
        return [
            row.filled[0]._replace(text=sentence)
            for row in self.notes
            if len(row.filled) == 1
            for sentence in re.split(r"(?<=[a-z]{4})\. |[;\n]", row.filled[0].text)
            if tells_of_withdrawal(sentence)
        ]

    def check_footnote(self, cell: Cell) -> None:
        """Raise Unusable if it has one, or a comment, that withdraws it."""
        if cell.comment:
            _check_comment(cell)
            if may_withdraw(cell.comment):
                raise self.error(
                    cell,
                    f"its comment {quoted(cell.comment, 120)} may withdraw the offer. Strike the "
                    "cell if so, and delete the comment.",
                )
        if footnote := self.unmarked(cell)[1]:
            if tells_of_withdrawal(footnote):
                raise Unusable(cell, f"its footnote says {quoted(footnote)}", is_meant=True)
            said = f"{quoted(cell.text)} is read without its footnote, {quoted(footnote, 200)}."
            self.remark(cell, said, footnote)

    def leave_unnamed(self, cells: Sequence[Cell], rows: int) -> None:
        """A few of the `rows` may lack a name. Where many do, it is probably the one above."""
        if len(cells) > 1 and 4 * len(cells) >= rows:
            raise self.error(cells[0], "has no name. Fill it in, even if it is the same as above.")
        for cell in cells:
            self.remark(cell, "has no name, so the row is left out.")

    def unmarked(self, cell: Cell) -> tuple[str, str]:
        """A cell's text without the mark of a footnote, and that footnote or else the mark."""
        if cell.stored or (cell.text[-1:].isascii() and cell.text[-1:].isalnum()):
            return cell.text, ""
        if not (mark := _MARK.search(cell.text)) or re.fullmatch(r"10\D", cell.text):
            return cell.text, ""
        if mark[1][0] in "([" and not amount_in(cell.text[: mark.start()].strip()):
            return cell.text, ""  # "Plant (2)" is a name.
        notes = (" ".join(each.text for each in row.filled) for row in self.notes)
        starts = re.compile(rf"{re.escape(mark[1])}(?![*†‡^])")
        return cell.text[: mark.start()].strip(), next(filter(starts.match, notes), mark[1])


def find_table(sheets: Sequence[Sheet], file: str, headings: Collection[str]) -> Layout:
    """The one sheet that has all these headings, and where they are."""
    best = [_best_header(sheet, headings) for sheet in sheets if sheet.rows]
    if not best:
        raise InputError(f"{file}: is empty. Give it a row of headings, and rows below.")
    whole = [each for each in best if each.columns.keys() >= set(headings)]
    if len(whole) > 1:
        raise several_sheets(file, (each.sheet for each in whole))
    if not whole:
        nearest = max(best, key=lambda each: len(each.columns))
        missing = next(name for name in headings if name not in nearest.columns)
        raise no_column(nearest.sheet, missing, nearest.header.filled)
    (layout,) = whole
    for name in headings:
        first, *others = matches(name, layout.header.filled)
        if others:
            problem = f"is headed like {first.address}. Rename one, to make {quoted(name)} clear."
            raise layout.error(others[0], problem)
    layout.header = _with_units(layout)
    layout.notes += [row for row in layout.sheet.rows if row.number < layout.header.number]
    return layout


def several_sheets(file: str, sheets: Iterable[Sheet]) -> InputError:
    titles = listed(quoted(each.title) for each in sheets)
    return InputError(f"{file}: the sheets {titles} all have these headings. Add `sheet:`.")


def no_column(sheet: Sheet, heading: str, headings: Iterable[Cell]) -> InputError:
    advice = suggestion(heading, (one_line(cell.text)[:60] for cell in headings))
    return InputError(f"{sheet.name}: has no column {quoted(heading)}. {advice}")


def matches(name: str, cells: Iterable[Cell]) -> list[Cell]:
    """The cells with this heading, or else with this heading and a unit: `Price (USD)`."""
    key = heading_key(name)
    similar = [(c, own) for c in cells if (own := heading_key(c.text)).startswith(key)]
    return [cell for cell, own in similar if own == key] or [
        cell
        for cell, _ in similar
        if any(
            heading_key(cell.text[: cut.start()]) == key and is_unit(cell.text[cut.start() :])
            for cut in re.finditer(r"[\s(\[,/_]", cell.text[:200])
        )
    ]


def stacked(above: Row, row: Row) -> Row:
    """Two rows of headings as one. The lower has the last word."""
    width = max(len(above.cells), len(row.cells))
    return Row(row.number, [row.at(i) if row.at(i).text else above.at(i) for i in range(width)])


def shown_rows(layout: Layout, names: Sequence[int]) -> Iterator[Row]:
    """The rows below the headings that a reader takes to stand. `names` are columns of names."""
    if ruled := layout.sheet.struck_by_rule:
        raise InputError(
            f"{layout.sheet.name}: a conditional format may show cells of {ruled} as struck "
            "through. Strike or delete those that do not stand, and clear the rule."
        )
    below = [row for row in layout.sheet.rows if row.number > layout.header.number]
    again = {heading_key(name) for name, column in layout.columns.items() if column == names[0]}
    again.add(heading_key(layout.heading(names[0])))
    widths = {len(row.cells) for row in below}
    for row in below:
        struck = next((cell for i in names if (cell := row.at(i)).is_struck), None)
        if row.remark or struck:
            if any(cell.fault or cell.text.strip("$0.") for cell in row.cells):
                cause = struck.fault if struck else f"the row is {row.remark}"
                layout.remark(struck or row.at(names[0]), f"{cause}, so it is left out.")
        elif heading_key(row.at(names[0]).text) in again and _is_header(layout, row, names):
            _check_repeated_header(layout, row)
        else:
            if not layout.sheet.title and len(row.cells) > len(layout.header.cells):
                _check_width(layout, row, names, widths)
            yield row


def data_rows(layout: Layout, names: Sequence[int], facts: Collection[int]) -> list[Row]:
    """The rows that are offers. `names` are the participant's and capability's columns."""
    rows = list(shown_rows(layout, names))
    last = max((row.number for row in rows if all(row.at(i).text for i in names)), default=0)
    found: list[Row] = []
    for row in rows:
        if is_total(row, names):
            continue
        if _is_note(layout, row, names, facts, last):
            layout.notes.append(row)
            layout.remark(row.filled[0], f"{quoted(row.filled[0].text)} is no offer.", "note")
        else:
            found.append(with_dittos(row, found[-1], names) if found else row)
    return found


def with_dittos(row: Row, above: Row, columns: Iterable[int]) -> Row:
    """The row with the cells above in place of ditto marks."""
    if not (dittos := [i for i in columns if _DITTO.fullmatch(row.at(i).text)]):
        return row
    return row._replace(cells=[above.at(i) if i in dittos else c for i, c in enumerate(row.cells)])


def is_total(row: Row, names: Sequence[int]) -> bool:
    """Whether it sums others up. A firm called Total, or a person called Max, may offer things."""
    texts = [text for column in names if re.search(r"[^\W\d]", text := row.at(column).text)]
    if texts and all(_TOTAL.fullmatch(text) or text.lower() == "all" for text in texts):
        return True
    if all(re.search(r"\w", row.at(column).text) for column in names):
        return False
    texts.append(row.filled[0].text)
    return any(_TOTAL.fullmatch(text) or _NAMED_TOTAL.fullmatch(text[:200]) for text in texts)


def spelt(text: str) -> str:
    """The form in which a name is looked for in a sentence."""
    return " ".join(["", *words(text), ""])


def _check_comment(cell: Cell) -> None:
    if is_out("comment", cell.comment) or withdraws_all(cell.comment):
        raise Unusable(cell, f"its comment says {quoted(cell.comment, 120)}", is_meant=True)


def _best_header(sheet: Sheet, headings: Collection[str]) -> Layout:
    """The first row with most of the headings. They may stand on two rows."""
    rows = sheet.rows[:ROWS_SEARCHED]

    def layout(row: Row) -> Layout:
        cells = row.filled
        found = {name: each[0].column for name in headings if (each := matches(name, cells))}
        return Layout(sheet, row, found)

    best = layout(max(rows, key=lambda row: len(row.filled)))
    for each in map(layout, rows + [stacked(*pair) for pair in pairwise(rows)]):
        if len(each.columns) == len(set(headings)):
            return each
        best = each if len(each.columns) > len(best.columns) else best
    return best


def _with_units(layout: Layout) -> Row:
    """The headings, with a row of units if one follows them."""
    header = layout.header
    row = next((row for row in layout.sheet.rows if row.number > header.number), None)
    first = row.at(next(iter(layout.columns.values()))) if row else None
    if not row or not first or (re.search(r"\w", first.text) and first.row == row.number):
        return header
    own = [cell for cell in row.filled if cell.row == row.number]
    others = [cell for cell in own if not is_unit(cell.text)]
    if others == own or any(amount_in(cell.text) for cell in others):
        return header
    units = {cell.column: cell.text.strip("()[]-") for cell in own}
    cells = [
        cell._replace(text=f"{cell.text} ({unit})") if (unit := units.get(cell.column)) else cell
        for cell in header.cells
    ]
    return Row(row.number, cells)


def _is_header(layout: Layout, row: Row, names: Sequence[int]) -> bool:
    return all(matches(row.at(i).text or "\0", [layout.header.at(i)]) for i in names)


def _check_repeated_header(layout: Layout, row: Row) -> None:
    for cell in map(row.at, layout.columns.values()):
        if not matches(cell.text, [layout.header.at(cell.column)]):
            problem = "starts a table with other headings. Move it to a file or sheet of its own."
            raise layout.error(cell, problem)


def _is_note(
    layout: Layout, row: Row, names: Sequence[int], facts: Collection[int], last: int
) -> bool:
    """Whether it is a remark or a section's title, or an unnamed sum below the `last` row."""
    named = [bool(row.at(column).text) for column in names]
    if not any(named) and row.number > last and not layout.header.at(row.filled[0].column).text:
        return True
    filled = [cell for cell in row.cells if cell.text or cell.fault]
    if len(filled) == 1 and len(layout.columns) > 1 and not amount_in(filled[0].text):
        return True
    cut_short = not layout.sheet.title and facts and len(row.cells) <= min(facts)
    return not any(row.at(column).text for column in facts) and bool(cut_short or not all(named))


def _check_width(layout: Layout, row: Row, names: Sequence[int], widths: set[int]) -> None:
    width = len(layout.header.cells)
    is_prose = not any(amount_in(cell.text) for cell in row.filled) and not row.at(names[-1]).text
    if not is_prose and (row.filled[-1].column >= width or width in widths):
        raise InputError(
            f"{layout.sheet.name}, row {row.number}: has {len(row.cells)} cells under {width} "
            'headings. Put a cell that holds the separator in quotes, as in "1,200.50".'
        )
