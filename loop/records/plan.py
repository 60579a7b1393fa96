"""A plan: who takes which role, what passes between them, and in what order."""

from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field

from loop.errors import InputError
from loop.records.base import JsonObject, Record, Several, Text
from loop.records.files import read_document
from loop.records.text import fold

MAX_PLANS = 1000


class _Part(Record):
    model_config = ConfigDict(extra="ignore")


class Role(_Part):
    """A participant's part in a plan, and the capabilities that it rests on."""

    participant: Text
    role: Text
    capabilities: Several[Text] = []


class Edge(_Part):
    """Something that passes from one participant, or role, to another."""

    from_: Text = Field(alias="from")
    type: Text
    to: Text
    what: str = ""


class Stage(_Part):
    """One step of a plan."""

    number: int
    action: Text
    by: str = ""
    description: str = ""


class Plan(_Part):
    """One option. No check reads its title or summary."""

    title: str
    summary: str
    operator: Text
    roles: list[Role] = Field(min_length=1)
    edges: list[Edge]
    stages: list[Stage] = []
    facets: dict[str, str] = {}
    details: JsonObject | None = None

    def holders(self, end: str) -> list[str]:
        """The participants that an edge's end or a stage's `by` stands for."""
        if any(role.participant == end for role in self.roles):
            return [end]
        return [role.participant for role in self.roles if role.role == end]


def batch_items(data: Any) -> list[Any] | None:
    """The unchecked plans in `{"plans": [...]}`, a bare list or a lone plan; else None."""
    if isinstance(data, dict):
        by_key = {fold(str(key)): value for key, value in data.items()}
        data = [data] if {"operator", "roles"} <= by_key.keys() else by_key.get("plans")
    return list(data) if isinstance(data, list | tuple) else None


def read_plans(path: Path) -> list[Any]:
    """The unchecked plans in a file."""
    items = batch_items(read_document(path).data)
    if items is None:
        raise InputError(f'{path}: holds no plans. Write them as {{"plans": [...]}} or as a list.')
    if len(items) > MAX_PLANS:
        raise InputError(f"{path}: holds {len(items):,} plans. Check {MAX_PLANS:,} at most.")
    return items
