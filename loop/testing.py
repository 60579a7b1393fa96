"""A stand-in model for tests of code that uses PlanLoop."""

import threading
from collections.abc import Iterable
from typing import Any

from pydantic_core import to_json

from loop.errors import ModelError
from loop.records.calls import Call, Reply

__all__ = ["ScriptedModel"]


class ScriptedModel:
    """Gives prepared replies in order, and keeps the calls that it got in `calls`.

    A reply is a `Reply`, a text, plans or other data to be sent as JSON, or an exception to raise.
    """

    side_by_side = 1
    """One call at a time, so that each gets the reply that was meant for it."""

    def __init__(self, replies: Iterable[Any]) -> None:
        self.calls: list[Call] = []
        self._replies = iter(replies)
        self._lock = threading.Lock()

    def complete(self, call: Call) -> Reply:
        with self._lock:
            self.calls.append(call)
            reply = next(self._replies, ModelError("The ScriptedModel has no reply left."))
        if isinstance(reply, BaseException):
            raise reply
        if isinstance(reply, Reply):
            return reply
        return Reply(reply if isinstance(reply, str) else to_json(reply).decode(), model="scripted")
