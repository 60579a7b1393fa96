"""Runs, with their lines and ties, the records of batches, and who holds which."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, LargeBinary, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "planloop_runs",
        Column("name", Text, primary_key=True),
        Column("job", Text, nullable=False),
        Column("parent", Text),
        Column("rules", Text, nullable=False),
        Column("erased", Boolean, nullable=False),
        Column("result", LargeBinary),
    )
    op.create_table(
        "planloop_run_lines",
        Column("run", Text, primary_key=True),
        Column("start", BigInteger, primary_key=True),
        Column("line", LargeBinary, nullable=False),
    )
    op.create_table(
        "planloop_run_ties",
        Column("run", Text, primary_key=True),
        Column("other", Text, primary_key=True, index=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "planloop_batch_records",
        Column("name", Text, primary_key=True),
        Column("record", LargeBinary, nullable=False),
    )
    op.create_table(
        "planloop_holds",
        Column("name", Text, primary_key=True),
        Column("presence", BigInteger, nullable=False),
        Column("token", BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
