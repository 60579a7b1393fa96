"""The text that a person sees in the files that people have: PDF, Word, e-mail and workbooks."""

from pathlib import Path

from loop.errors import InputError
from loop.readers.files import read_text
from loop.records.data import MAX_BYTES
from loop.records.text import well_formed

_SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), ".docx"),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), ".xlsx"),
    **dict.fromkeys((".ppt", ".pptx", ".odp", ".xps"), ".pdf"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff", ".heic"), "text, by way of OCR"),
    **dict.fromkeys((".msg", ".emlx", ".mbox"), ".eml"),
}


def read_source(path: Path) -> str:
    """A file's text, by its suffix. One that is not known is taken for plain text."""
    suffix = path.suffix.lower()
    if suffix in _SAVE_AS:
        raise InputError(
            f"{path}: is a kind of file that is not read. Save it as {_SAVE_AS[suffix]}."
        )
    try:
        text = well_formed(_text(path, suffix))
    except (InputError, ImportError):
        raise
    except Exception as error:  # A damaged file can raise anything in a library.
        raise InputError(
            f"{path}: cannot be read as a {suffix} file. Open it and save it again as one."
        ) from error
    if len(text) > MAX_BYTES:
        raise InputError(f"{path}: holds more than 10 MB of text. Shorten or split it.")
    return text


def _text(path: Path, suffix: str) -> str:
    """Each format's libraries are slow to import, and so wait until a file needs them."""
    match suffix:
        case ".pdf":
            from loop.readers.documents.pdf import read_pdf

            return read_pdf(path)
        case ".docx" | ".docm" | ".dotx":
            from loop.readers.documents.word import read_word

            return read_word(path)
        case ".eml" | ".mht" | ".mhtml":
            from loop.readers.documents.mail import read_mail

            return read_mail(path)
        case ".html" | ".htm":
            from loop.readers.documents.html import from_html

            return from_html(read_text(path))
        case ".xlsx" | ".xlsm":
            return _workbook(path)
    return read_text(path)


def _workbook(path: Path) -> str:
    from loop.readers.tables.sheets import read_sheets

    def shown(text: str) -> str:
        text = text.replace("\n", " ")
        return f'"{text}"' if ", " in text else text

    return "\n\n".join(
        "\n".join(
            [f"# {sheet.title}"]
            + [
                ", ".join(shown(cell.text) for cell in row.cells).rstrip(", ")
                for row in sheet.rows
                if not row.remark
            ]
        )
        for sheet in read_sheets(path, str(path))
        if sheet.rows
    )
