"""The text of a Word document, as it prints with every tracked change accepted."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lxml import etree

from loop.errors import InputError
from loop.readers.documents.marks import box, in_font, lowered, paragraphs, raised, row
from loop.readers.files import read_archive

Element = Any
Look = dict[str, Element]
"""The formatting in force, by the name of each property."""

_LEFT_OUT = {"del", "moveFrom", "rt", "pPr", "rPr", "sdtPr", "sectPr"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MAX_COLUMNS = 63  # Word's own limit.


def read_word(path: Path) -> str:
    """Headers, the body, its notes, then footers."""
    data = read_archive(path, "a Word document (.docx)")
    return _Document(path, zipfile.ZipFile(BytesIO(data))).text()


class _Document:
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self._path, self._archive = path, archive
        main = self._related("")["officeDocument"]
        self._parts = self._related(main)
        self._body = self._xml(main).find("body")
        self._styles = {each.get("styleId"): each for each in self._part("styles").iter("style")}
        self._looks: dict[str, Look] = {}
        self._notes: dict[tuple[str, str], int] = {}
        self._fields: list[bool] = []
        """For each field that is open, whether its result has begun. Its code is not shown."""
        self._boxes: list[str] = []
        """The text boxes of the paragraph in hand, which follow it."""

    def text(self) -> str:
        body = self._text(self._body)
        notes = {
            (kind, note.get("id")): note
            for kind in ("footnote", "endnote")
            for note in self._part(f"{kind}s")
        }
        cited = [
            f"[^{number}] {self._text(notes[key]).strip()}"
            for key, number in list(self._notes.items())
            if key in notes
        ]
        return paragraphs([*self._margins("header"), body, *cited, *self._margins("footer")])

    def _xml(self, name: str) -> Element:
        """Without namespaces, which are all that sets a Strict file apart."""
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root = etree.fromstring(self._archive.read(name), parser)
        for element in root.iter(etree.Element):
            element.tag = element.tag.rpartition("}")[2]
            for key, value in element.items():
                element.set(key.rpartition("}")[2], value)
        return root

    def _related(self, name: str) -> dict[str, str]:
        """The parts that a part refers to, by id and by type."""
        folder, file = posixpath.split(name)
        index = posixpath.join(folder, "_rels", f"{file}.rels")
        return {
            key: posixpath.normpath(posixpath.join(folder, unquote(link.get("Target")))).lstrip("/")
            for link in (self._xml(index) if index in self._archive.namelist() else ())
            for key in (link.get("Id"), link.get("Type").rpartition("/")[2])
        }

    def _part(self, key: str) -> Element:
        return self._xml(self._parts[key]) if key in self._parts else etree.Element("none")

    def _margins(self, kind: str) -> list[str]:
        """A file keeps the headers of first and even pages even while they are switched off."""
        shown = {
            "first": any(map(_is_on, self._body.iter("titlePg"))),
            "even": _is_on(self._part("settings").find("evenAndOddHeaders")),
        }
        links = self._body.iter(f"{kind}Reference")
        keys = dict.fromkeys(link.get("id") for link in links if shown.get(link.get("type"), True))
        return list(dict.fromkeys(self._text(self._part(key)).strip() for key in keys))

    def _text(self, parent: Element, look: Look | None = None) -> str:
        return "".join(self._shown(child, look or {}) for child in parent)

    def _shown(self, element: Element, look: Look) -> str:
        match element.tag:
            case "p":
                return self._paragraph(element)
            case "r":
                return self._run(element, look)
            case "tr":
                is_deleted = element.find("trPr/del") is not None
                return (
                    "" if is_deleted or not (line := row(self._cells(element))) else f"{line}\n\n"
                )
            case "AlternateContent":  # The same thing, written for newer and for older programs.
                return next(filter(None, (self._choice(each, look) for each in element)), "")
            case "txbxContent":
                outer, self._boxes = self._boxes, []
                self._boxes = [*outer, self._text(element)]
                return ""
            case "sdt" if _is_on(element.find("sdtPr/showingPlcHdr")):  # A prompt, not an answer.
                return ""
            case "altChunk":
                raise InputError(
                    f"{self._path}: holds a part that Word has yet to convert. "
                    "Open it in Word and save it."
                )
            case "sup" | "sub" | "den":  # Of an equation.
                text = self._text(element, look)
                return {"sup": raised(text), "sub": lowered(text), "den": f"/{text}"}[element.tag]
            case "t" | "sym" | "footnoteReference" | "endnoteReference":
                return self._characters(element, look)
            case tag if tag in _LEFT_OUT:
                return ""
        return _CHARACTERS.get(element.tag) or self._text(element, look)

    def _choice(self, element: Element, look: Look) -> str:
        """Its text, or a space if all that it gave is a text box."""
        before = len(self._boxes)
        return self._text(element, look) or " " * (len(self._boxes) > before)

    def _paragraph(self, element: Element) -> str:
        look = self._style(_value(element.find("pPr/pStyle")))
        look = look | {each.tag: each for each in element.iterfind("pPr/*")}
        text = self._text(element, look).strip()
        if text and re.match("heading|title", _value(look.get("name")), re.IGNORECASE):
            text = f"# {text}"
        elif text and "numPr" in look and _value(look["numPr"].find("numId")) != "0":
            text = f"- {text}"
        text, self._boxes = paragraphs([text, *self._boxes]), []
        return text and f"{text}\n\n"

    def _run(self, element: Element, look: Look) -> str:
        look = look | self._style(_value(element.find("rPr/rStyle")))
        look |= {each.tag: each for each in element.iterfind("rPr/*")}
        is_unseen = any(_is_on(look.get(name)) for name in ("strike", "dstrike", "vanish"))
        is_unseen |= _is_white_on_white(element, look)
        text = ""
        for child in element:
            if child.tag == "fldChar":
                text += self._field(child)
            elif all(self._fields) and not is_unseen:
                text += self._shown(child, look)
        return "" if is_unseen else text

    def _characters(self, element: Element, look: Look) -> str:
        if element.tag == "sym":
            return in_font(chr(int(element.get("char"), 16)), element.get("font", ""))
        if element.tag != "t":
            key = element.tag.removesuffix("Reference"), element.get("id")
            return f"[^{self._notes.setdefault(key, len(self._notes) + 1)}]"
        font = look["rFonts"].get("ascii", "") if "rFonts" in look else ""
        text = in_font(element.text or "", font).replace("\xad", "")
        place = _value(look.get("vertAlign"))
        if place == "superscript" or re.match(r"[4-9]|\d\d", _value(look.get("position"))):
            return raised(text)
        return lowered(text) if place == "subscript" else text

    def _field(self, mark: Element) -> str:
        """Follow a field's start, result and end. A form's box or list has its answer here."""
        if mark.get("fldCharType") != "begin":
            self._fields[-1:] = [True] if mark.get("fldCharType") == "separate" else []
            return ""
        self._fields.append(False)
        for control in mark.iterfind("ffData/checkBox"):
            return box(_is_on(next(iter(control.findall("checked")), control.find("default"))))
        for control in mark.iterfind("ffData/ddList[listEntry]"):
            chosen = _value(control.find("result")) or _value(control.find("default")) or "0"
            return _value(control.findall("listEntry")[int(chosen)])
        return ""

    def _cells(self, parent: Element) -> Iterator[str]:
        """With an empty one for each column that is skipped or spanned."""
        for child in parent:
            if child.tag == "trPr":
                yield from [""] * _columns(child.find("gridBefore"))
            elif child.tag == "tc":
                yield "" if child.find("tcPr/cellDel") is not None else self._text(child)
                yield from [""] * (_columns(child.find("tcPr/gridSpan")) - 1)
            elif _is_on(child.find("sdtPr/showingPlcHdr")):
                yield ""
            else:
                yield from self._cells(child)

    def _style(self, name: str) -> Look:
        if name not in self._looks:
            self._looks[name] = {}  # A style may be based on itself.
            if (style := self._styles.get(name)) is not None:
                own = {each.tag: each for each in style.xpath("name | pPr/* | rPr/*")}
                self._looks[name] = self._style(_value(style.find("basedOn"))) | own
        return self._looks[name]


def _is_white_on_white(run: Element, look: Look) -> bool:
    """In a table, a text box or a header, something dark may well lie behind it."""
    return (
        _value(look.get("color")).upper() == "FFFFFF"
        and "highlight" not in look
        and ("shd" not in look or look["shd"].get("fill", "auto").upper() in ("AUTO", "FFFFFF"))
        and not run.xpath("ancestor::tc | ancestor::txbxContent | /hdr | /ftr | /*/background")
    )


def _value(element: Element) -> str:
    return "" if element is None else str(element.get("val", ""))


def _is_on(element: Element) -> bool:
    return element is not None and _value(element) not in ("0", "false", "off")


def _columns(element: Element) -> int:
    return min(int(_value(element) or 0), _MAX_COLUMNS)
