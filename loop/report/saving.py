"""Write a user's file whole or not at all, so that a full disk loses nothing."""

import errno
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from loop.errors import InputError

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def save(out: Path, content: bytes) -> Path:
    """Write a file whole, or leave the one that is there and say why."""
    try:
        if out.exists() and not out.is_file():  # Such as /dev/stdout, which must not be replaced.
            out.write_bytes(content)
        else:
            replace(out, content)
    except OSError as error:
        fix = "Free some space." if error.errno in _FULL else "Check the path."
        raise InputError(f"{out}: cannot be written ({error.strerror}). {fix}") from error
    return out


def create(path: Path, content: bytes) -> None:
    """Write a file that is not there yet. Raises OSError, and then leaves no part of it."""
    path.touch(exist_ok=False)
    try:
        replace(path, content)
    except OSError:
        path.unlink()
        raise


def replace(path: Path, content: bytes) -> None:
    """Raises OSError, and then leaves the file as it was."""
    path = path.resolve()
    part = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with part.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, part)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)
