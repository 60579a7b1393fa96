"""A store of lessons, found by the concepts that they share with the work at hand."""

from loop.errors import needs_extra

with needs_extra("db"):
    from loop.lessons._lessons import Lessons
    from loop.lessons._records import Hit, Lesson

__all__ = ["Hit", "Lesson", "Lessons"]
