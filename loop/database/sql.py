"""The few expressions that SQLite and PostgreSQL spell differently."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


class _Spelt(FunctionElement[Any]):
    """A function whose SQL is given for each database, with `{}` for each argument."""

    inherit_cache = True
    sqlite: str
    postgresql: str


@compiles(_Spelt)
def _spell(element: _Spelt, compiler: SQLCompiler, **options: Any) -> str:
    spelling = element.sqlite if compiler.dialect.name == "sqlite" else element.postgresql
    return spelling.format(*(compiler.process(each, **options) for each in element.clauses))


class _Now(_Spelt):
    inherit_cache = True
    type = sa.Double()
    sqlite = "((julianday('now') - 2440587.5) * 86400)"
    postgresql = "date_part('epoch', statement_timestamp())"


class _Among(_Spelt):
    inherit_cache = True
    sqlite = "{} IN (SELECT value FROM json_each({}))"
    postgresql = "{} = ANY (ARRAY(SELECT json_array_elements_text({})))"


class _AmongIds(_Among):
    inherit_cache = True
    postgresql = "{} = ANY (ARRAY(SELECT json_array_elements_text({})::bigint))"


class _Entries(_Spelt):
    inherit_cache = True
    name = "entries"
    sqlite = "json_each({})"
    postgresql = "json_each_text({})"


NOW = _Now()
"""Seconds since 1970 on the database's clock, so that the agents' clocks need not agree."""


def among(column: sa.ColumnElement[Any], parameter: str) -> sa.ColumnElement[Any]:
    """`column IN` a list of any length. The list is one parameter, so the SQL never changes."""
    kind = _Among if column.type.python_type is str else _AmongIds
    return kind(column, sa.bindparam(parameter, type_=sa.JSON))


def entries(parameter: str) -> sa.TableValuedAlias:
    """A dictionary parameter as a table of `key` and `value`."""
    return _Entries(sa.bindparam(parameter, type_=sa.JSON)).table_valued("key", "value")
