"""`vocab list`, `show`, `check` and `map`."""

import click

from loop.checks.judged.labels import map_label, rejection
from loop.cli.flags import vocab_option
from loop.cli.output import json_option, say, say_json, say_table
from loop.readers.builtin import builtins
from loop.readers.vocabulary import load_vocabulary, read_vocabulary
from loop.records.text import counted, listed
from loop.records.vocabulary import KINDS, Kind


@click.group()
def vocab() -> None:
    """Look at vocabularies, check one, or try labels against one."""


@vocab.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the built-in vocabularies."""
    operators = {name: list(load_vocabulary(name).operators) for name in builtins("vocabulary")}
    if as_json:
        say_json([{"name": name, "operators": labels} for name, labels in operators.items()])
    else:
        say_table(["name", "operators"], ([n, listed(labels)] for n, labels in operators.items()))


@vocab.command()
@click.argument("source", metavar="NAME|FILE")
@json_option
def show(source: str, as_json: bool) -> None:
    """Print a vocabulary's labels. With --json, all of it, to start one of your own from."""
    vocabulary = load_vocabulary(source)
    if as_json:
        say_json(vocabulary.model_dump(exclude_defaults=True))
        return
    for kind in KINDS:
        rows = []
        for name, label in vocabulary.labels(kind).items():
            flags = [f" [{key}]" for key, value in label if value is True]
            flags += [f" [{role}: {need}]" for role, need in getattr(label, "needs", {}).items()]
            rows.append([name, len(label.synonyms), label.means + "".join(flags)])
        say_table([kind, "synonyms", "means"], rows)
        say()
    if vocabulary.facets:
        say_table(["facet", "values"], ([n, listed(v)] for n, v in vocabulary.facets.items()))


@vocab.command()
@click.argument("source", metavar="NAME|FILE")
@json_option
def check(source: str, as_json: bool) -> None:
    """Find colliding synonyms, and outlines or needs that name missing labels."""
    vocabulary, document = read_vocabulary(source)
    found = [*vocabulary.collisions(), *vocabulary.broken_rules()]
    problems = [f"{document.where(place)}: {what}" for place, what in found]
    if as_json:
        say_json({"passed": not problems, "problems": problems})
    else:
        say("\n".join([*problems, f"{vocabulary.name}: {counted(len(problems), 'problem')}."]))
    click.get_current_context().exit(1 if problems else 0)


@vocab.command("map")
@click.argument("kind", type=click.Choice(KINDS, case_sensitive=False))
@click.argument("labels", metavar="LABEL...", nargs=-1, required=True)
@vocab_option
@json_option
def map_(kind: Kind, labels: tuple[str, ...], vocabulary: str | None, as_json: bool) -> None:
    """Show what stray labels would be mapped to."""
    known = load_vocabulary(vocabulary)
    targets = [(label, map_label(known, kind, label)) for label in labels]
    if as_json:
        say_json([{"label": label, "to": target} for label, target in targets])
        return
    for label, target in targets:
        say(
            f"{label} -> {target}"
            if target
            else f"{label}: rejected. {rejection(known, kind, label)}"
        )
