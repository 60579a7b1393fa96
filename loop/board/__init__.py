"""A board of tasks that agents claim, and that tells them when work overlaps."""

from loop.errors import needs_extra

with needs_extra("db"):
    from loop.board._board import Board
    from loop.board._records import Conflict, Message, Status, Suggestion, Task

__all__ = ["Board", "Conflict", "Message", "Status", "Suggestion", "Task"]
