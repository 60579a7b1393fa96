import zipfile
from io import BytesIO
from pathlib import Path

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from loop.readers.documents import read_source

SPACES = f'{nsdecls("w")} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(code, result="", form=""):
    begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{form}</w:ffData></w:fldChar></w:r>'
    middle, end = (f'<w:r><w:fldChar w:fldCharType="{k}"/></w:r>' for k in ("separate", "end"))
    return begin + code + (result and middle + result) + end


def cell(text, more=""):
    return f"<w:tc><w:tcPr>{more}</w:tcPr><w:p>{run(text)}</w:p></w:tc>"


def text_of(xml, document=None):
    document = document or docx.Document()
    for block in parse_xml(f"<w:body {SPACES}>{xml}</w:body>"):
        document.element.body.sectPr.addprevious(block)
    document.save("offer.docx")
    return read_source(Path("offer.docx"))


BOX = f"<w:txbxContent><w:p>{run('500')}</w:p></w:txbxContent>"
TERMS = '<w:result w:val="1"/><w:listEntry w:val="EXW"/><w:listEntry w:val="DAP"/>'


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (run("25", "<w:strike/>") + run("21"), "21"),
        (run("25", "<w:dstrike/>") + run("21", '<w:strike w:val="0"/>'), "21"),
        (run("25", "<w:vanish/>") + run("9", '<w:color w:val="FFFFFF"/>') + run("21"), "21"),
        (f"<w:moveFrom>{run('25')}</w:moveFrom><w:moveTo>{run('21')}</w:moveTo>", "21"),
        (run("$21") + run("50", '<w:vertAlign w:val="superscript"/>'), "$21⁵⁰"),
        ("<w:r><w:t>4</w:t><w:noBreakHyphen/><w:t>6 we</w:t><w:softHyphen/></w:r>", "4-6 we"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0B3"/><w:t>500</w:t></w:r>', "≥500"),
        (run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("m"), "5 µm"),
        (field(field("", run("9")), run("$21")), "$21"),
        (field("", form="<w:checkBox><w:default/></w:checkBox>") + run(" Yes"), "☒ Yes"),
        (field("", form='<w:checkBox><w:default/><w:checked w:val="0"/></w:checkBox>'), "☐"),
        (field("", form=f"<w:ddList>{TERMS}</w:ddList>"), "DAP"),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('e.g. $20')}</w:sdt>", ""),
        (
            f"{run('Lot 2')}<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice>"
            f"<mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent></w:r>",
            "Lot 2\n\n500",
        ),
    ],
)
def test_a_paragraph_gives_what_it_shows(runs, expected):
    assert text_of(f"<w:p>{runs}</w:p>") == expected


def test_a_style_strikes_or_hides_through_those_based_on_it():
    document = docx.Document()
    document.styles.add_style("Old", WD_STYLE_TYPE.CHARACTER).font.strike = True
    document.styles.add_style("Older", WD_STYLE_TYPE.CHARACTER).base_style = document.styles["Old"]
    document.styles.add_style("Note", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.add_paragraph("Price ").add_run("25", "Older")
    document.add_paragraph("Our margin", "Note").add_run("21").font.hidden = False
    assert text_of("", document) == "Price\n\n21"


def test_a_table_keeps_its_columns():
    inner = f"<w:tc><w:tbl><w:tr>{cell('1')}{cell('2')}</w:tr></w:tbl></w:tc>"
    rows = [
        cell("Ash", '<w:gridSpan w:val="2"/>') + cell("500"),
        f"<w:trPr><w:del/></w:trPr>{cell('Bay')}",
        f"{cell('')}<w:sdt><w:sdtContent>{cell('$21')}</w:sdtContent></w:sdt>{inner}",
    ]
    table = "".join(f"<w:tr>{each}</w:tr>" for each in rows)
    assert text_of(f"<w:tbl>{table}</w:tbl>") == "| Ash | | 500 |\n\n| | $21 | 1 2 |"


def test_headers_footers_and_notes_are_read_where_they_are_shown():
    document = docx.Document()
    section = document.sections[0]
    for name in ("first_page_header", "even_page_header", "footer"):
        getattr(section, name).paragraphs[0].text = name
    notes = "".join(f'<w:endnote w:id="{n}"><w:p>{run(n * 3)}</w:p></w:endnote>' for n in "78")
    xml = f"<w:endnotes {SPACES}>{notes}</w:endnotes>".encode()
    part = Part(PackURI("/word/endnotes.xml"), CONTENT_TYPE.WML_ENDNOTES, xml, None)
    document.part.relate_to(part, RELATIONSHIP_TYPE.ENDNOTES)
    body = f'<w:p>{run("$21")}<w:r><w:endnoteReference w:id="8"/></w:r></w:p>'
    assert text_of(body, document) == "$21[^1]\n\n[^1] 888\n\nfooter"
    section.different_first_page_header_footer = True
    document.settings.odd_and_even_pages_header_footer = True
    assert {"first_page_header", "even_page_header"} < set(text_of("", document).split())


def test_a_strict_file_reads_as_any_other():
    expected = text_of(f"<w:p>{run('25', '<w:strike/>')}{run('21')}</w:p>")
    usual = zipfile.ZipFile(BytesIO(Path("offer.docx").read_bytes()))
    with zipfile.ZipFile("strict.docx", "w") as strict:
        for name in usual.namelist():
            data = usual.read(name)
            for kind in (b"wordprocessingml", b"officeDocument"):
                old = b"schemas.openxmlformats.org/%s/2006" % kind
                data = data.replace(old, b"purl.oclc.org/ooxml/" + kind)
            strict.writestr(name, data)
    assert read_source(Path("strict.docx")) == expected == "21"
