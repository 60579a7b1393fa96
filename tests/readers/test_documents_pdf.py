from io import BytesIO
from pathlib import Path

import pypdf
import pytest
from pypdf.annotations import FreeText
from pypdf.generic import DictionaryObject, NameObject, read_object

from loop.readers.documents import read_source
from tests.readers.documents import pdf

# Helvetica at 11 points: a digit is 6.116 wide. The first line starts at (50, 780).


def drawn(operators):
    """The operators take the place of a line's text."""
    return read_source(pdf(Path("a.pdf"), [f") Tj {operators} ("]))


def parsed(entries):
    return read_object(BytesIO(f"<<{entries}>>".encode()), None)


def annotated(lines, *notes):
    writer = pypdf.PdfWriter(clone_from=pdf(Path("a.pdf"), lines))
    for note in notes:
        writer.add_annotation(0, parsed(note) if isinstance(note, str) else note)
    writer.write("b.pdf")
    return read_source(Path("b.pdf"))


@pytest.mark.parametrize(
    ("operators", "expected"),
    [
        ("(2521) Tj ET 50 783 m 62 783 l S BT", "21"),
        ("(2521) Tj ET 50 783 12 0.6 re f BT", "21"),
        ("(2521) Tj ET 50 778.5 m 75 778.5 l S BT", "2521"),
        ("(2521) Tj ET 1 g 49 777 13 13 re f BT", "21"),
        ("(21) Tj 3 Tr (25) Tj 0 Tr 1 g (24) Tj", "21"),
        ("ET 0 0 0.5 rg 40 770 99 30 re f BT 1 g 50 780 Td (21) Tj", "21"),
        ("(21) Tj 0 900 Td (25) Tj", "21"),
        ("($21) Tj /F 7 Tf 4 Ts (50) Tj /F 11 Tf 0 Ts ( each) Tj", "$21⁵⁰ each"),
        ("(21) Tj 80 0 Td (500) Tj", "21  500"),
        ("(21) Tj 0.2 0 Td (21) Tj", "21"),
        ("[(Lo) 20 (t) -300 (two)] TJ", "Lot two"),
    ],
)
def test_a_page_gives_what_it_shows(operators, expected):
    assert drawn(operators) == expected


def test_what_is_filled_in_stands_beside_its_label():
    def field(line, more, left=150):
        return f"/Subtype/Widget/Rect[{left} {777 - 14 * line} 300 {790 - 14 * line}]{more}"

    text = annotated(
        ["Price:", "Terms:", "Tooling:", "      Painted", "      Plated", "Lead time:"],
        field(0, "/FT/Tx/V(21.50 USD)"),
        field(0, "/FT/Tx/F 2/V(18.00 USD)"),
        field(1, "/FT/Ch/V(2)/Opt[[(1)(EXW)][(2)(DAP)]]"),
        field(2, "/Parent<</FT/Tx/V(none)>>"),
        field(3, "/FT/Btn/V/Yes/AS/Yes", 50),
        field(4, "/FT/Btn/V/Yes/AS/Off", 50),
        FreeText(text="42 days", rect=(150, 707, 300, 720)),
        "/Subtype/Text/Rect[9 9 20 20]/Contents(Too dear)",
    )
    assert text.splitlines() == [
        "Price: 21.50 USD",
        "Terms: DAP",
        "Tooling: none",
        "☒ Painted",
        "☐ Plated",
        "Lead time: 42 days",
    ]


def test_a_viewers_strike_is_a_strike():
    strike = "/Subtype/StrikeOut/Rect[0 0 595 842]/QuadPoints[50 790 62 790 50 778 62 778]"
    assert annotated(["25 21"], strike) == "21"
    assert annotated(["25 21"], "/Subtype/Line/Rect[0 0 9 9]/L[50 783 62 784]") == "21"


def test_a_layer_that_is_switched_off_is_not_read():
    writer = pypdf.PdfWriter(clone_from=pdf(Path("a.pdf"), [") Tj /OC/Old BDC (25) Tj EMC (21"]))
    layer = writer._add_object(parsed("/Type/OCG/Name(Old)"))
    writer.pages[0]["/Resources"][NameObject("/Properties")] = DictionaryObject(
        {NameObject("/Old"): layer}
    )
    writer.root_object.update(parsed("/OCProperties<</D<</OFF[]>>>>"))
    writer.root_object["/OCProperties"]["/D"]["/OFF"].append(layer)
    writer.write("b.pdf")
    assert read_source(Path("b.pdf")) == "21"


def test_a_file_that_opens_without_a_password_is_read():
    writer = pypdf.PdfWriter(clone_from=pdf(Path("a.pdf"), ["Price: 21"]))
    writer.encrypt("", "owner", algorithm="AES-256")
    writer.write("b.pdf")
    assert read_source(Path("b.pdf")) == "Price: 21"
