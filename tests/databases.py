"""Fixtures that run a test on SQLite and, when TEST_POSTGRES_URL is set, on PostgreSQL."""

import os
import uuid
from contextlib import contextmanager

import pytest
import sqlalchemy as sa

from loop.board import Board
from loop.database.address import to_url
from loop.lessons import Lessons

POSTGRES = os.environ.get("TEST_POSTGRES_URL")


@pytest.fixture(params=["sqlite", "postgres"] if POSTGRES else ["sqlite"])
def db(request, tmp_path):
    with new_database(request.param, tmp_path) as address:
        yield address


@contextmanager
def new_database(kind, folder):
    """The address of an empty database: a new file, or a new schema on the server."""
    if kind == "sqlite":
        yield str(folder / "test.db")
        return
    schema = f"test_{uuid.uuid4().hex}"
    run_sql(POSTGRES, f"CREATE SCHEMA {schema}")
    url = sa.make_url(POSTGRES).update_query_dict({"options": f"-csearch_path={schema}"})
    yield url.render_as_string(hide_password=False)
    run_sql(POSTGRES, f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture
def board(db):
    with Board(db) as opened:
        yield opened


@pytest.fixture
def lessons(db):
    with Lessons(db) as opened:
        yield opened


def run_sql(db, statement):
    """Run a statement as another program would, and return its rows."""
    with sa.create_engine(to_url(db), poolclass=sa.NullPool).begin() as connection:
        result = connection.execute(sa.text(statement))
        return result.all() if result.returns_rows else None
