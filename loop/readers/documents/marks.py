"""How plain text shows what a page shows by its looks: raised digits, cells, others' words."""

import re
from collections.abc import Iterable
from typing import Literal

Voice = Literal["own", "quoted", "forwarded"]
"""Whose words they are: the writer's, or those of a message that is quoted or forwarded."""

BORDER = re.compile(r"^\[(Start|End) of (quoted|forwarded) message\]$", re.MULTILINE)
NOTE = re.compile(r"\[\^\d+\]")
"""Where a footnote is referred to, and what it begins with."""

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SYMBOLS = {
    "symbol": dict(zip("\xb3\xa3\xb4\xbb\xb9\xb7\xa0\xc6mWDadlp", "≥≤×≈≠•€∅µΩΔαδλπ", strict=True)),
    "wingdings": dict(zip("\xfe\xfdx\xa8oq\xfc\xfb\xa7JL", "☒☒☒☐☐☐✓✗▪☺☹", strict=True)),
    "wingdings 2": dict(zip("RST\xa3PO", "☒☒☒☐✓✗", strict=True)),
}


def raised(text: str) -> str:
    """So that the 50 of $21⁵⁰ does not join the 21."""
    return text.translate(_RAISED)


def lowered(text: str) -> str:
    return text.translate(_LOWERED)


def box(ticked: bool) -> str:
    return "☒" if ticked else "☐"


def in_font(text: str, font: str) -> str:
    """What these characters show in a font of symbols, which may number them from U+F000."""
    if not (signs := _SYMBOLS.get(font.lower())):
        return text
    plain = (chr(ord(each) & 0xFF) if "\uf000" <= each <= "\uf0ff" else each for each in text)
    return "".join(signs.get(each, each) for each in plain)


def row(cells: Iterable[str]) -> str:
    """A table's row on one line. An empty cell keeps its place; an empty row gives nothing."""
    texts = [" ".join(cell.replace("|", " ").split()) for cell in cells]
    return f"| {' | '.join(texts)} |".replace("  ", " ") if any(texts) else ""


def paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, (text.strip() for text in texts)))


def set_apart(text: str, voice: Voice) -> str:
    """Another message's words, between two lines that say so."""
    if not text.strip():
        return ""
    return paragraphs([f"[Start of {voice} message]", text, f"[End of {voice} message]"])
