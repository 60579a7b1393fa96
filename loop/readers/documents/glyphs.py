"""The characters that a PDF's pages show, with their places."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from math import hypot
from typing import Any, NamedTuple

from pdfminer.converter import PDFLayoutAnalyzer
from pdfminer.layout import LTChar, LTComponent, LTCurve, LTFigure, LTImage, LTRect
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.utils import Matrix, Plane, Rect, apply_matrix_pt, apply_matrix_rect

from loop.readers.documents.marks import in_font

UNKNOWN = "\ufffd"
_MAX_GLYPHS = 200_000  # On one page.


class Glyph(NamedTuple):
    """One character, in points from the page's lower left corner. A struck one has no text."""

    text: str
    start: complex
    """On its baseline."""
    width: float
    size: float
    direction: complex = 1

    @property
    def middle(self) -> complex:
        return self.start + self.direction * complex(self.width / 2, self.size * 0.3)

    def offset(self, other: "Glyph") -> complex:
        """How far the other starts after this one's end, and above its baseline."""
        return (other.start - self.start) / self.direction - self.width


class Page(NamedTuple):
    glyphs: list[Glyph]
    """In the order in which they are drawn."""
    matrix: Matrix

    def placed(self, box: Rect) -> Rect:
        """Where an annotation's box lies, once the page is turned as it is shown."""
        return apply_matrix_rect(self.matrix, box)


def read_pages(data: bytes, unseen: Iterable[set[str]]) -> Iterator[Page]:
    """`unseen` has, for each page, the names of its layers that are switched off."""
    resources = PDFResourceManager()
    canvas = _Canvas(resources)
    for page, layers in zip(PDFPage.get_pages(BytesIO(data)), unseen, strict=True):
        canvas.unseen = layers
        PDFPageInterpreter(resources, canvas).process_page(page)
        yield canvas.page


def is_in(point: complex, box: Rect) -> bool:
    return box[0] <= point.real <= box[2] and box[1] <= point.imag <= box[3]


class _Canvas(PDFLayoutAnalyzer):
    """Collects what a page draws, and then keeps the characters that can be seen."""

    page: Page
    unseen: set[str]

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        super().begin_page(page, ctm)
        self.page, self._visible = Page([], ctm), apply_matrix_rect(ctm, page.cropbox)
        self._drawn: list[tuple[Glyph, bool]] = []
        """Each glyph, and whether it leaves ink on white paper."""
        self._layers: list[str] = []

    def begin_tag(self, tag: Any, props: Any = None) -> None:
        self._layers.append(f"/{getattr(props, 'name', '')}")

    def end_tag(self) -> None:
        del self._layers[-1:]

    def render_string(self, textstate: Any, *rest: Any) -> None:
        self._mode = textstate.render
        super().render_string(textstate, *rest)

    def render_char(self, matrix: Matrix, font: Any, *rest: Any) -> float:
        advance = super().render_char(matrix, font, *rest)
        size, _, rise, _, space, state = rest
        char: Any = self.cur_item._objs[-1]
        if self.unseen.intersection(self._layers):
            self.cur_item._objs.pop()
            return advance
        along = complex(*matrix[:2])
        text = in_font(char.get_text(), re.sub(r"^\w+\+|MT$|-Regular$", "", str(font.fontname)))
        glyph = Glyph(
            char.get_text() if font.fontname == "Symbol" else text,
            complex(*apply_matrix_pt(matrix, (0, rise))),
            advance * abs(along),
            abs(size) * hypot(*matrix[2:4]),
            along / abs(along) if along else 1,
        )
        is_white = self._mode == 0 and "Device" in space.name and _grey(state.ncolor) == 1
        self._drawn.append((glyph, self._mode not in (3, 7) and not is_white))
        if len(self._drawn) > _MAX_GLYPHS:
            raise ValueError("too many characters on a page")
        return advance

    def handle_undefined_char(self, font: Any, cid: int) -> str:
        return UNKNOWN

    def receive_layout(self, ltpage: Any) -> None:
        shapes: Plane[Any] = Plane(ltpage.bbox, max(50, int(ltpage.width + ltpage.height) // 40))
        count, order = 0, {}
        for item in _items(ltpage):
            if isinstance(item, LTChar):
                count += 1
            else:
                order[item] = count
                shapes.add(item)
        places = set()
        for number, (glyph, has_ink) in enumerate(self._drawn):
            x, y, reach = glyph.middle.real, glyph.middle.imag, glyph.size * 0.17
            near = list(shapes.find((x - 0.01, y - reach, x + 0.01, y + reach)))
            # Bold type may be the same character drawn twice.
            place = glyph.text, round(x), round(y)
            if place in places or not is_in(glyph.middle, self._visible):
                continue
            if any(order[shape] > number and _covers(shape, glyph) for shape in near):
                continue
            # The words that OCR found lie unseen over the scan that shows them.
            if has_ink or any(map(_is_backdrop, near)):
                places.add(place)
                is_struck = any(_strikes(shape, glyph) for shape in near)
                self.page.glyphs.append(glyph._replace(text="") if is_struck else glyph)


def _items(container: Any) -> Iterator[LTComponent]:
    for item in container:
        yield from _items(item) if isinstance(item, LTFigure) else [item]


def _grey(color: Any) -> float | None:
    """0 for black and 1 for white, in grey, RGB or CMYK. None for a hue or a pattern."""
    parts = tuple(color) if isinstance(color, list | tuple) else (color or 0,)
    if len(parts) == 4:
        return None if any(parts[:3]) else float(1 - parts[3])
    return parts[0] if len(set(parts)) == 1 and isinstance(parts[0], int | float) else None


def _is_backdrop(shape: LTComponent) -> bool:
    is_filled = isinstance(shape, LTCurve) and shape.fill and _grey(shape.non_stroking_color) != 1
    return is_filled or isinstance(shape, LTImage)


def _covers(shape: LTComponent, glyph: Glyph) -> bool:
    """A white or a black box. One in another colour is a highlight."""
    is_box = isinstance(shape, LTRect) and shape.fill and _grey(shape.non_stroking_color) in (0, 1)
    return is_box and shape.height > glyph.size / 2 and is_in(glyph.middle, shape.bbox)


def _strikes(shape: LTComponent, glyph: Glyph) -> bool:
    return (
        isinstance(shape, LTCurve)
        and glyph.direction == 1
        and shape.height < glyph.size * 0.2
        and shape.width > glyph.width / 2
        and _grey(shape.stroking_color if shape.stroke else shape.non_stroking_color) != 1
    )
