"""The first format: tasks, messages, lessons and their indexes. Never edit a released revision."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Column, Double, ForeignKey, Integer, LargeBinary, Text

revision = "0001"
down_revision = None

ID = BigInteger().with_variant(Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "planloop_tasks",
        Column("id", ID, primary_key=True),
        Column("status", Text, nullable=False, index=True),
        Column("claimed_by_agent_id", Text),
        Column("lease_seconds", Double),
        Column("lease_expires_at", Double, index=True),
        Column("replaced_by_task_id", ID, ForeignKey("planloop_tasks.id")),
        Column("mission_id", Text),
        Column("domain_id", Text),
        Column("created_at", Double, nullable=False),
        Column("title", Text, nullable=False),
        Column("terms", JSON, nullable=False),
        Column("plan", JSON),
        Column("embedding", LargeBinary),
        Column("description", Text, nullable=False),
        Column("output", Text),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "planloop_terms",
        Column("term", Text, primary_key=True),
        Column("uses", Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "planloop_task_terms",
        Column("term", Text, primary_key=True),
        Column("task_id", ID, primary_key=True),
        Column("weight", Integer, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "planloop_messages",
        Column("id", ID, primary_key=True),
        Column("agent_id", Text, nullable=False),
        Column("recipient_agent_id", Text, nullable=False, index=True),
        Column("task_id", ID, ForeignKey("planloop_tasks.id")),
        Column("created_at", Double, nullable=False),
        Column("text", Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "planloop_lessons",
        Column("id", ID, primary_key=True),
        Column("fingerprint", Text, nullable=False, index=True, unique=True),
        Column("title", Text, nullable=False),
        Column("text", Text, nullable=False),
        Column("concepts", JSON, nullable=False),
        Column("run_ids", JSON, nullable=False),
        Column("created_at", Double, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "planloop_concepts",
        Column("concept", Text, primary_key=True),
        Column("stems", Text, nullable=False, index=True),
        Column("uses", Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "planloop_lesson_concepts",
        Column("concept", Text, primary_key=True),
        Column("size", Integer, primary_key=True),
        Column("lesson_id", ID, primary_key=True),
        Column("bits", BigInteger, primary_key=True),
        sqlite_with_rowid=False,
    )
