"""The tools of the lessons store. A docstring here is what the calling model reads."""

from loop.errors import InputError
from loop.lessons import Hit, Lesson
from loop.mcp.tools import Page, Tools
from loop.mcp.workspace import Workspace


def add_lesson_tools(tools: Tools, space: Workspace) -> None:
    @tools.writes
    def add_lesson(title: str, text: str, concepts: list[str] | None = None) -> Lesson:
        """Store something learnt, for other agents and later runs. A repeated lesson is merged.

        It is found by its `concepts`: a few short keywords, by default those of its title.
        """
        return space.lessons().add(title, text, concepts or ())

    @tools.reads
    def find_lessons(
        concepts: list[str] | None = None,
        query: str | None = None,
        limit: Page = 5,
        threshold: float = 0.3,
    ) -> list[Hit]:
        """Find lessons by `concepts`, or by a `query` in free text, best first.

        `score` is the Jaccard similarity of the concepts, from `threshold` to 1.
        """
        if (concepts is None) == (query is None):
            raise InputError("Give either concepts or query.")
        return space.lessons().search(query or concepts or [], limit, threshold, rerank=space.embed)
