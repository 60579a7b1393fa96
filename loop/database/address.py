"""Turn what a user typed after `--db` into a URL, without ever repeating a password."""

import os
import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from loop.errors import InputError

MEMORY = ":memory:"

# A mistyped URL or libpq's `key=value` form must not become a file named after the password.
_NOT_A_PATH = re.compile(r"://|^\w{2,}:.*@|password\s*=", re.IGNORECASE)
_ADVICE = (
    "The database address is not understood. Give a SQLite file's path or "
    "postgresql://USER:PASSWORD@HOST:PORT/NAME, with an @ in the password written as %40."
)


def to_url(db: str | os.PathLike[str]) -> URL:
    """The URL of a SQLite path, a `sqlite:///` URL or a PostgreSQL URL."""
    text = os.fspath(db).strip()
    if not _NOT_A_PATH.search(text):
        return _sqlite(text)
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise InputError(_ADVICE) from None
    backend = url.get_backend_name().lower()
    if backend == "sqlite":
        return _sqlite(url.database or MEMORY)
    if backend not in ("postgres", "postgresql") or text.count("@") > 1:
        raise InputError(_ADVICE)
    return url.set(drivername="postgresql+psycopg")


def label(url: URL) -> str:
    """The database's name in messages."""
    if url.drivername == "sqlite":
        return str(url.database)
    return str(URL.create("postgresql", host=url.host, port=url.port, database=url.database))


def _sqlite(path: str) -> URL:
    if not path or "\0" in path:
        raise InputError(_ADVICE)
    # Absolute, because the pool opens more connections later, perhaps from another folder.
    file = path if path == MEMORY else str(Path(path).expanduser().absolute())
    return URL.create("sqlite", database=file)
