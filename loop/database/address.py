"""Turn what a user typed after `--db` or `--runs` into a URL, without ever repeating a password."""

import os
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from loop.database import is_url
from loop.errors import InputError

MEMORY = ":memory:"

_ADVICE = (
    "The database address is not understood. Give a SQLite file's path or "
    "postgresql://USER:PASSWORD@HOST:PORT/NAME, with an @ in the password written as %40."
)


def to_url(db: str | os.PathLike[str]) -> URL:
    """The URL of a SQLite path, a `sqlite:///` URL or a PostgreSQL URL."""
    text = os.fspath(db).strip()
    if not is_url(text):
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


def refuse_if_missing(db: str | os.PathLike[str]) -> None:
    """Opening a SQLite file makes it, so a mistyped name would pass for an empty database."""
    url = to_url(db)
    if url.drivername == "sqlite" and not os.path.exists(str(url.database)):
        raise InputError(f"{label(url)}: does not exist. Check its name.")


def label(url: URL) -> str:
    """The database's name in messages."""
    if url.drivername == "sqlite":
        return str(url.database)
    return str(URL.create("postgresql", host=url.host, port=url.port, database=url.database))


def retypable(url: URL) -> str | None:
    """The whole address, if it can hold no secret."""
    if url.drivername == "sqlite":
        return f"sqlite:///{url.database}"
    return None if url.password or url.query else str(url.set(drivername="postgresql"))


def _sqlite(path: str) -> URL:
    if not path or "\0" in path:
        raise InputError(_ADVICE)
    # Absolute, because the pool opens more connections later, perhaps from another folder.
    file = path if path == MEMORY else str(Path(path).expanduser().absolute())
    return URL.create("sqlite", database=file)
