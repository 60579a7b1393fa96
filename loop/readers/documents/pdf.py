"""The text of a PDF: its pages line by line, with what was filled in or typed onto them."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Any

import pypdf

from loop.errors import InputError
from loop.readers.documents.glyphs import UNKNOWN, Glyph, Page, is_in, read_pages
from loop.readers.documents.html import from_html
from loop.readers.documents.marks import box, lowered, raised
from loop.readers.files import MAX_UNPACKED, read_bytes
from loop.records.data import MAX_BYTES
from loop.records.text import listed

MAX_PAGES = 1000

Line = list[Glyph]

_HIDDEN = 2 | 32  # An annotation's flags Hidden and NoView.
_PASSWORD, _PUSH_BUTTON = 1 << 13, 1 << 16  # A field's flags.
_RIGHT_TO_LEFT = "\u0590-\u065f\u066e-\u06ef\ufb1d-\ufdff\ufe70-\ufefc"


def read_pdf(path: Path) -> str:
    for library in ("pypdf", "pdfminer"):  # They warn of flaws that they get past.
        logging.getLogger(library).setLevel(logging.ERROR)
    reader, writer, data = _opened(path), pypdf.PdfWriter(), BytesIO()
    for page in reader.pages:  # A copy, decrypted and with its flaws mended.
        if contents := page.get_contents():
            contents.get_data()  # Raises if it unpacks past pypdf's limit.
        writer.add_page(page, excluded_keys=["/Annots"])
    writer.write(data)
    texts, size = [], 0
    pages = read_pages(data.getvalue(), _layers_off(reader))
    for page, drawn in zip(reader.pages, pages, strict=True):
        notes = (each.get_object() for each in page.annotations or ())
        texts.append(_page(drawn, [each for each in notes if _is_shown(each)]))
        if (size := size + len(texts[-1])) > MAX_BYTES:
            break
    text = "\n".join(filter(None, texts))
    if text.count(UNKNOWN) * 2 >= len(text):
        raise InputError(
            f"{path}: has no text, so it is probably a scan. Run it through OCR, or type out "
            "what matters into a text file."
        )
    if blank := [number for number, each in enumerate(texts, 1) if not each]:
        logging.getLogger("loop").warning(
            "%s: no text on page %s. A scanned page needs OCR.", path, listed(blank)
        )
    return text


def _opened(path: Path) -> pypdf.PdfReader:
    reader = pypdf.PdfReader(BytesIO(read_bytes(path, MAX_UNPACKED)))
    if reader.is_encrypted and not reader.decrypt(""):
        raise InputError(f"{path}: is locked by a password. Save a copy without one.")
    if len(reader.pages) > MAX_PAGES:
        raise InputError(f"{path}: has more than {MAX_PAGES:,} pages. Keep those that matter.")
    if reader.root_object.get("/NeedsRendering") == pypdf.generic.BooleanObject(True):
        raise InputError(f"{path}: is a form that only Acrobat shows. Print it there to a PDF.")
    return reader


def _layers_off(reader: pypdf.PdfReader) -> Iterator[set[str]]:
    view = _entry(_entry(reader.root_object, "/OCProperties", {}), "/D", {})
    off = _entry(view, "/OFF", [])
    for page in reader.pages:
        layers = _entry(_entry(page, "/Resources", {}), "/Properties", {})
        yield {name for name, layer in layers.items() if layer in off}


def _is_shown(note: Any) -> bool:
    return isinstance(note, dict) and "/Rect" in note and not _entry(note, "/F", 0) & _HIDDEN


def _entry(note: Any, key: str, default: Any = "") -> Any:
    return note[key] if key in note else default  # noqa: SIM401  # `get` follows no reference.


def _page(page: Page, notes: list[Any]) -> str:
    struck = [page.placed(each) for note in notes for each in _struck(note)]
    lines: list[Line] = []
    for glyph in page.glyphs:
        if any(is_in(glyph.middle, each) for each in struck):
            glyph = glyph._replace(text="")
        if not lines or not _goes_on(lines[-1][-1], glyph):
            lines.append([])
        elif (last := lines[-1][-1]).text == " " and last.offset(glyph).real < -0.9 * last.width:
            lines[-1].pop()  # A space that takes no room stands for a soft hyphen.
        lines[-1].append(glyph)
    for note in notes:
        if text := " ".join(_entered(note).split()):
            _insert(lines, text, page.placed(tuple(map(float, note["/Rect"]))))  # type: ignore[arg-type]
    lines = [line for line in lines if any(glyph.text.strip() for glyph in line)]
    text = "".join(_text(line) + _line_end(line, after) for line, after in pairwise([*lines, []]))
    text = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return re.sub("\xad\n?", "", text).strip()


def _struck(note: Any) -> Iterator[tuple[float, float, float, float]]:
    if _entry(note, "/Subtype") in ("/StrikeOut", "/Redact"):
        corners = [float(each) for each in _entry(note, "/QuadPoints") or note["/Rect"]]
        for at in range(0, len(corners), 8):
            xs, ys = corners[at : at + 8 : 2], corners[at + 1 : at + 8 : 2]
            yield min(xs), min(ys), max(xs), max(ys)
    elif _entry(note, "/Subtype") == "/Line" and _entry(note, "/LE", ["/None"])[-1] == "/None":
        left, y, right, other = map(float, note["/L"])
        if abs(y - other) < 4:
            yield min(left, right), min(y, other) - 2, max(left, right), max(y, other) + 2


def _entered(note: Any) -> str:
    """What a typewriter note or a form's field shows. A sticky note is no part of the page."""
    if _entry(note, "/Subtype") == "/FreeText":
        rich = _entry(note, "/RC")
        return str(_entry(note, "/Contents") or (isinstance(rich, str) and from_html(rich)) or "")
    if _entry(note, "/Subtype") != "/Widget":
        return ""
    kind, value = note.get_inherited("/FT"), note.get_inherited("/V", "")
    if kind == "/Sig" or note.get_inherited("/Ff", 0) & (_PASSWORD | _PUSH_BUTTON):
        return ""
    if kind == "/Btn":  # Each button of a group has its own state, and they share one value.
        states = _entry(_entry(note, "/AP", {}), "/N", [value])
        state = _entry(note, "/AS", value if value in states else "")
        return box(str(state) not in ("", "/Off"))
    if isinstance(value, pypdf.generic.StreamObject):
        value = pypdf.generic.create_string_object(value.get_data())
    options = (each.get_object() for each in note.get_inherited("/Opt", []))
    names = {each[0]: each[1] for each in options if isinstance(each, list)}
    chosen = value if isinstance(value, list) else [value]
    return ", ".join(str(names.get(each, each)) for each in chosen if isinstance(each, str))


def _goes_on(last: Glyph, glyph: Glyph) -> bool:
    offset, size = last.offset(glyph), max(last.size, glyph.size)
    is_level = abs(offset.imag) < size * 0.7 and abs(last.direction - glyph.direction) < 0.1
    return is_level and offset.real > -size * 2


def _insert(lines: list[Line], text: str, place: tuple[float, ...]) -> None:
    """Put an entry into the line that it stands on, or else between the lines."""
    left, bottom, right, top = place
    level = [line for line in lines if bottom - 2 <= line[0].start.imag <= top - 2]
    if not level:
        at = next((i for i, line in enumerate(lines) if line[0].start.imag < bottom), len(lines))
        lines.insert(at, [Glyph(text, complex(left, bottom), right - left, 10)])
        return
    line = min(level, key=lambda line: min(abs(g.start - complex(left, top)) for g in line))
    entry = line[0]._replace(text=f" {text} ", start=complex(left, line[0].start.imag), width=0)
    line[:] = (g for g in line if g.text != "_" or not left - 10 < g.middle.real < right + 10)
    at = sum(glyph.middle.real < left for glyph in line)
    while 0 < at < len(line) and line[at - 1].offset(line[at]).real < 1 and line[at].text.strip():
        at += 1  # Not into the middle of a word.
    line.insert(at, entry)


def _text(line: Line) -> str:
    """With two spaces for a wide gap, so that neighbouring columns do not read as one number."""
    pieces, base = [], max(line[:3], key=lambda glyph: glyph.size)
    for last, glyph in pairwise([line[0], *line]):
        gap, rise = last.offset(glyph).real / (base.size or 1), base.offset(glyph).imag
        if glyph is not last and (gap > 0.15 or gap < -1):
            pieces.append(" " if 0 < gap < 0.6 else "  ")
        if gap < 0.6 and glyph.size <= base.size * 1.01 and abs(rise) > base.size * 0.12:
            pieces.append(raised(glyph.text) if rise > 0 else lowered(glyph.text))
        else:
            pieces.append(glyph.text)
            base = glyph if glyph.text.strip() else base
    text = re.sub(r"(?<=\D)\s{2,}|\s{2,}(?=\D)", " ", "".join(pieces)).strip()
    return _in_reading_order(re.sub(r"\s{2,}", "  ", text))


def _in_reading_order(text: str) -> str:
    """Hebrew and Arabic are drawn from the left, like all else."""
    letters = f"[{_RIGHT_TO_LEFT}]"

    def turned(stretch: str) -> str:
        others = rf"[^\W{_RIGHT_TO_LEFT}](?:[^{_RIGHT_TO_LEFT}]*[^\W{_RIGHT_TO_LEFT}])?"
        return re.sub(others, lambda found: found[0][::-1], stretch[::-1])

    if len(re.findall(letters, text)) * 2 > sum(map(str.isalpha, text)):
        return turned(text)
    return re.sub(f"{letters}(?:[^A-Za-z]*{letters})?", lambda found: turned(found[0]), text)


def _line_end(line: Line, after: Line) -> str:
    is_far = after and -line[0].offset(after[0]).imag > 2.2 * max(line[0].size, after[0].size)
    return "\n\n" if is_far else "\n"
