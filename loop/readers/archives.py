"""Office files are zip archives, which can unpack to far more than their size."""

import zipfile
from io import BytesIO
from pathlib import Path

from loop.errors import InputError
from loop.readers.files import read_bytes

MAX_UNPACKED = 50_000_000


def read_archive(path: Path, kind: str) -> bytes:
    """The file's content, if it is an archive of bounded size. `kind` is what it should be."""
    data = read_bytes(path, MAX_UNPACKED)
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(BytesIO(data)).infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(
            f"{path}: is not {kind}, or is locked by a password. Save it as one, with no password."
        ) from error
    if size > MAX_UNPACKED:
        raise InputError(f"{path}: unpacks to more than 50 MB. Shorten or split it.")
    return data
