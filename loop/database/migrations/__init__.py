"""The database's formats, as Alembic revisions.

To change the format, add a file to `versions`, then update `CURRENT` and `loop.database.tables`.
"""

import logging
import threading
from pathlib import Path

import sqlalchemy as sa

from loop.errors import InputError, needs_extra
from loop.records.text import quoted

CURRENT = "0003"
VERSION_TABLE = "planloop_version"

_alembic_in_use = threading.Lock()  # Alembic keeps the running migration in module globals.


def is_current(connection: sa.Connection, name: str) -> bool:
    """Whether the database has today's format. Alembic, which is slow to import, is not needed."""
    found = _format(connection)
    if found > CURRENT:
        raise InputError(
            f"{name}: was written by a newer PlanLoop (format {quoted(found)}; this release reads "
            f"up to '{CURRENT}'). Upgrade PlanLoop. Nothing was changed."
        )
    return found == CURRENT


def upgrade(connection: sa.Connection, name: str) -> None:
    """Create the tables or bring them to today's format, inside the caller's transaction."""
    if is_current(connection, name):
        return
    with needs_extra("db"):
        from alembic import command
        from alembic.config import Config

    done = "Upgraded the database" if _format(connection) else "Started a new database in"
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with _alembic_in_use:
        command.upgrade(config, "head")
    logging.getLogger(__name__).info("%s %s.", done, name)


def _format(connection: sa.Connection) -> str:
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return ""
    return str(connection.scalar(sa.text(f"SELECT version_num FROM {VERSION_TABLE}")) or "")
