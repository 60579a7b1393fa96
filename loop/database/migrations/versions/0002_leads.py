"""Tasks keep their best match's lead, from which a board learns when to ask for a review."""

from alembic import op
from sqlalchemy import Column, Double

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("planloop_tasks", Column("lead", Double))
