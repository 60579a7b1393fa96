"""`lessons`: add, find and move what has been learnt."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from loop.cli.entries import pages, say_json_pages, say_table_pages
from loop.cli.flags import db_option, page_options
from loop.cli.output import json_option, note, say, say_json
from loop.errors import InputError
from loop.records.text import counted, listed, one_line

if TYPE_CHECKING:
    from loop.lessons import Lesson, Lessons

_concepts = click.option(
    "--concepts", "-c", multiple=True, metavar="A,B", help="Concepts, separated by commas."
)


@click.group()
def lessons() -> None:
    """Keep lessons, and find those that bear on some work."""


@lessons.command()
@click.argument("title")
@click.argument("text")
@_concepts
@db_option
@json_option
def add(db: str, as_json: bool, **lesson: Any) -> None:
    """Add a lesson. Its concepts default to the keywords of its title."""
    _say_lesson("Saved", _lessons(db).add(**lesson), as_json)


@lessons.command()
@click.argument("text", nargs=-1)
@_concepts
@click.option("--limit", default=5, show_default=True, help="At most this many.")
@click.option("--threshold", default=0.3, show_default=True, help="The lowest score, 0 to 1.")
@click.option("--rerank", is_flag=True, help="Order the hits by meaning (the [embed] extra).")
@db_option
@json_option
def search(
    db: str, text: tuple[str, ...], concepts: tuple[str, ...], as_json: bool, **settings: Any
) -> None:
    """Find lessons by free TEXT or by --concepts."""
    if bool(text) == bool(concepts):
        raise InputError("Say what to look for: give either some TEXT or --concepts A,B.")
    hits = _lessons(db).search(concepts or " ".join(text), **settings)
    if as_json:
        say_json(hits)
        return
    for hit in hits:
        meaning = "" if hit.similarity is None else f"; meaning {hit.similarity:.2f}"
        say(f"{hit.score:.2f}  lesson {hit.id}: {one_line(hit.title)}", bold=True)
        say(f"      matches {one_line(listed(hit.matching))}{meaning}", dim=True)
        for line in hit.text.splitlines():
            say(f"      | {line}")
    if not hits:
        note("No lesson matches. Try other words or a lower --threshold.")


@lessons.command("list")
@page_options
@db_option
@json_option
def list_lessons(db: str, as_json: bool, **page: Any) -> None:
    """List lessons, oldest first."""
    found = pages(_lessons(db).lessons, **page)
    if as_json:
        say_json_pages(found)
    else:
        header = "id", "title [concepts]"
        say_table_pages(found, header, lambda each: (each.id, _headline(each)), "No lessons.")


@lessons.command()
@click.argument("lesson_id", type=int)
@db_option
@json_option
def remove(db: str, lesson_id: int, as_json: bool) -> None:
    """Delete a lesson."""
    _say_lesson("Removed", _lessons(db).remove(lesson_id), as_json)


@lessons.command("import")
@click.argument("file", type=Path)
@db_option
@json_option
def import_lessons(db: str, file: Path, as_json: bool) -> None:
    """Add the lessons of a YAML or JSON file. Repeated ones are merged."""
    saved = _lessons(db).load(file)
    if as_json:
        say_json(saved)
    else:
        say(f"Imported {counted(len({lesson.id for lesson in saved}), 'lesson')}.")


@lessons.command()
@page_options
@db_option
@click.option("--json", is_flag=True, expose_value=False, help="It is always JSON.")
def export(db: str, **page: Any) -> None:
    """Print the lessons as JSON, for `lessons import`."""
    found = pages(_lessons(db).lessons, **page)
    say_json_pages(([each.exported() for each in part] for part in found), key="lessons")


def _lessons(db: str) -> "Lessons":
    from loop.lessons import Lessons

    return click.get_current_context().with_resource(Lessons(db))


def _headline(lesson: "Lesson") -> str:
    return f"{lesson.title} [{listed(lesson.concepts)}]"


def _say_lesson(done: str, lesson: "Lesson", as_json: bool) -> None:
    if as_json:
        say_json(lesson)
    else:
        say(one_line(f"{done} lesson {lesson.id}: {_headline(lesson)}"))
