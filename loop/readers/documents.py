"""The text of the files that people have: notes, PDF, Word, e-mail and workbooks."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

from loop.errors import InputError
from loop.readers.files import MAX_UNPACKED, read_archive, read_bytes, read_text
from loop.records.data import MAX_BYTES
from loop.records.text import listed, quoted, well_formed

MAX_PAGES = 1000

_SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), ".docx"),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), ".xlsx"),
    **dict.fromkeys((".ppt", ".pptx"), ".pdf"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff", ".heic"), "text, by way of OCR"),
    ".msg": ".eml",
}
_BLOCKS = ("p", "div", "li", "tr", "br", "h1", "h2", "h3", "h4", "blockquote")

_log = logging.getLogger("loop")


def read_source(path: Path) -> str:
    """A file's text, by its suffix. One that is not known is taken for plain text."""
    suffix = path.suffix.lower()
    if suffix in _SAVE_AS:
        raise InputError(
            f"{path}: is a kind of file that is not read. Save it as {_SAVE_AS[suffix]}."
        )
    text = well_formed(_READERS.get(suffix, read_text)(path))
    if len(text) > MAX_BYTES:
        raise InputError(f"{path}: holds more than 10 MB of text. Shorten or split it.")
    return text


@contextmanager
def _reading(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # A damaged file can raise anything in a library.
        raise InputError(f"{path}: cannot be read as {kind}. Save it again as one.") from error


def _pdf(path: Path) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # It warns of flaws that it gets past.
    data, pages, size = read_bytes(path, MAX_UNPACKED), [], 0
    with _reading(path, "a PDF"):
        reader = pypdf.PdfReader(BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError(f"{path}: is locked by a password. Save a copy without one.")
        if len(reader.pages) > MAX_PAGES:
            raise InputError(f"{path}: has more than {MAX_PAGES:,} pages. Keep those that matter.")
        for page in reader.pages:
            pages.append(page.extract_text().strip())
            if (size := size + len(pages[-1])) > MAX_BYTES:
                break
    if not any(pages):
        raise InputError(
            f"{path}: has no text, so it is probably a scan. Run it through OCR, or type out "
            "what matters into a text file."
        )
    if blank := [number for number, text in enumerate(pages, 1) if not text]:
        _log.warning("%s: no text on page %s. A scanned page needs OCR.", path, listed(blank))
    return "\n".join(filter(None, pages))


def _word(path: Path) -> str:
    import docx

    data = read_archive(path, "a Word document (.docx)")
    with _reading(path, "a Word document (.docx)"):
        document = docx.Document(BytesIO(data))
        header = document.sections[0].header  # A letterhead may be all that names the firm.
        letterhead = [] if header.is_linked_to_previous else header.paragraphs
        outermost = "(.//w:p | .//w:tr)[not(ancestor::w:tr or ancestor::w:p)]"
        blocks = [each.text for each in letterhead]
        blocks += map(_word_block, document.element.body.xpath(outermost))
    return "\n\n".join(block for block in blocks if block.strip("#| "))


def _word_block(element: Any) -> str:
    """A paragraph or a table's row, with tracked changes accepted."""
    if element.tag.endswith("}tr"):
        cells = (" ".join(map(_word_block, cell.xpath(".//w:p"))) for cell in element.tc_lst)
        return f"| {' | '.join(cells)} |"
    runs = element.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]")
    is_heading = re.match("Heading|Title", element.style or "")
    return ("# " if is_heading else "") + "".join(run.text for run in runs)


def _mail(path: Path) -> str:
    import email.policy

    data = read_bytes(path, MAX_UNPACKED).removeprefix(b"\xef\xbb\xbf")
    with _reading(path, "an e-mail (.eml)"):
        message = email.message_from_bytes(data, policy=email.policy.default)
        head = [f"{k}: {message[k]}" for k in ("From", "To", "Date", "Subject") if message[k]]
        text = ""
        if body := message.get_body(("plain", "html")):
            if not body.get_content_charset():
                body.set_param("charset", "utf-8")
            text = body.get_content()
            text = _from_html(text) if body.get_content_subtype() == "html" else text
        attached = [quoted(name) for part in message.walk() if (name := part.get_filename())]
    if attached:
        _log.warning("%s: attachments are not read. Save and add %s.", path, listed(attached))
    body_text = re.sub(r"(?m)^(> ?)+", "", "\n".join(text.splitlines()))
    return "\n".join([*head, "", body_text])


def _from_html(html: str) -> str:
    import lxml.html

    page = lxml.html.fromstring(
        f"<p></p>{html}".encode(), parser=lxml.html.HTMLParser(encoding="utf-8")
    )
    for element in list(page.iter("style", "script", "title")):
        element.drop_tree()
    for element in page.iter("td", "th", *_BLOCKS):
        element.tail = ("\u2029" if element.tag in _BLOCKS else " | ") + (element.tail or "")
    blocks = (" ".join(block.split()) for block in page.text_content().split("\u2029"))
    return "\n\n".join(filter(None, blocks))


def _workbook(path: Path) -> str:
    from loop.readers.tables.sheets import read_sheets

    return "\n\n".join(
        "\n".join(", ".join(cell.text for cell in row.filled) for row in sheet.rows)
        for sheet in read_sheets(path, str(path))
    )


_READERS: dict[str, Callable[[Path], str]] = {
    ".pdf": _pdf,
    ".docx": _word,
    ".eml": _mail,
    ".xlsx": _workbook,
    ".xlsm": _workbook,
}
