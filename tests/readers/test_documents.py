from email.message import EmailMessage

import docx
import pypdf
import pytest
from docx.oxml import OxmlElement
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font

from loop import InputError
from loop.readers.documents import read_source
from loop.readers.request import load_request
from loop.readers.sentences import LONGEST, sentences
from tests.readers.documents import pdf, word
from tests.readers.spreadsheets import workbook
from tests.samples import REQUEST, changed

SURVEY = REQUEST["sources"][0]["text"]


def mail(path, text, subtype="plain", **more):
    message = EmailMessage()
    message["From"], message["Subject"] = "Jörg <jorg@example.com>", "Offer"
    message.set_content(text, subtype=subtype, **more)
    message.add_attachment(b"%PDF", "application", "pdf", filename="prices.pdf")
    path.write_bytes(message.as_bytes())
    return path


def test_a_source_may_be_any_kind_of_document(tmp_path):
    pdf(tmp_path / "s.PDF", ["I mend", "kettles and lamps,"], ["and have had apprentices."])
    word(tmp_path / "s.docx", "Survey", SURVEY)
    mail(tmp_path / "s.eml", f"> {SURVEY}".replace("mend ", "mend\n> "), cte="base64")
    workbook([["Ann", SURVEY]]).save("s.xlsx")
    for name in ("s.PDF", "s.docx", "s.eml", "s.xlsx"):
        request = load_request(changed(REQUEST, sources=[{"id": "survey", "path": name}]))
        assert SURVEY in " ".join(request.sources[0].text.split())


def test_word_keeps_letterhead_tables_and_tracked_changes(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Alder Castings"
    document.add_heading("Offer")
    paragraph = document.add_paragraph("The price is ")
    for change, text in (("w:del", "$20"), ("w:ins", "$22")):
        run = paragraph.add_run(text)._r
        paragraph._p.append(tracked := OxmlElement(change))
        tracked.append(run)
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("MOQ", "500"), strict=True):
        cell.text = text
    document.save("offer.docx")
    expected = "Alder Castings\n\n# Offer\n\nThe price is $22\n\n| MOQ | 500 |"
    assert read_source(tmp_path / "offer.docx") == expected


def test_a_workbook_keeps_its_columns_and_leaves_out_what_is_struck(tmp_path):
    rows = [["Firm", "MOQ", "Price"], ["Ash, Inc.", None, 21], ["Bay", 500, 25], ["Cove", 1, 9]]
    book = workbook(rows)
    book.active["B3"].font = Font(strike=True)
    book.active.row_dimensions[4].hidden = True
    book.save("s.xlsx")
    expected = ["Firm, MOQ, Price", '"Ash, Inc.", , 21', "Bay, , 25"]
    assert read_source(tmp_path / "s.xlsx").splitlines()[1:] == expected


def test_an_email_gives_its_sender_and_its_words_and_names_its_attachments(tmp_path, caplog):
    html = "<style>p{}</style><p>Wir liefern\n für 20&nbsp;€.</p><div>Gruß<br>Jörg</div>"
    text = read_source(mail(tmp_path / "m.eml", html, "html", charset="iso-8859-15"))
    assert text.startswith("From: Jörg <jorg@example.com>\nSubject: Offer\n")
    assert text.endswith("\n\nWir liefern für 20 €.\n\nGruß\nJörg")
    assert "Save and add 'prices.pdf'" in caplog.text


def test_a_file_with_no_text_to_give_says_why(tmp_path, caplog):
    locked = pypdf.PdfWriter(clone_from=pdf(tmp_path / "part.pdf", ["Text"], []))
    locked.encrypt("secret")
    locked.write("locked.pdf")
    pdf(tmp_path / "scan.pdf", [])
    for name in ("broken.pdf", "broken.docx"):
        (tmp_path / name).write_text("Plain text")
    for name, expected in {
        "scan.pdf": "probably a scan.*OCR",
        "locked.pdf": "locked by a password",
        "broken.pdf": "cannot be read as a .pdf file",
        "broken.docx": "is not a Word document",
        "old.doc": "Save it as .docx",
        "outlook.msg": "Save it as .eml",
    }.items():
        with pytest.raises(InputError, match=f"{name}: .*{expected}"):
            read_source(tmp_path / name)
    assert read_source(tmp_path / "part.pdf") == "Text"
    assert "no text on page 2" in caplog.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Dr. Lee of Alder Inc. asks $21.50. Too dear!",
            ["Dr. Lee of Alder Inc. asks $21.50.", "Too dear!"],
        ),
        ("moq 500. approx. 6 wks", ["moq 500.", "approx. 6 wks"]),
        ("## Alder\n- casts\n- no paint\n\n---\n1. Call", ["Alder", "casts", "no paint", "Call"]),
        ("Price: $5\nLead time: 9 days", ["Price: $5", "Lead time: 9 days"]),
        ("They can ship it\nby sea. Or air.", ["They can ship it\nby sea.", "Or air."]),
        ("我们会铸造。不送货。", ["我们会铸造。", "不送货。"]),
        (
            f"{'Long ' * 10}order is\n500. They want more.",
            [f"{'Long ' * 10}order is\n500.", "They want more."],
        ),
        (f"1. {'Long ' * 12}item\n2. Next", [f"{'Long ' * 12}item", "Next"]),
    ],
)
def test_a_text_is_cut_where_a_reader_would(text, expected):
    assert [text[start:end] for start, end, _ in sentences(text)] == expected


@given(st.lists(st.sampled_from(["word", "Word", ". ", "\n", "\n\n", "# ", "- ", " ", "x" * 700])))
def test_sentences_lose_no_word_and_stay_short(pieces):
    text = "".join(pieces)
    found = [text[start:end] for start, end, _ in sentences(text)]
    assert all(len(each) <= LONGEST for each in found)
    assert [*filter(str.isalpha, "".join(found))] == [*filter(str.isalpha, text)]
