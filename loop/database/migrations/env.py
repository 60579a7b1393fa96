"""Alembic's entry point: migrate the connection that `upgrade` passes in."""

from alembic import context

from loop.database.migrations import VERSION_TABLE

context.configure(context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
