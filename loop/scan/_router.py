"""Ask the user's router about each utterance, and find the pairs that it mixes up."""

import pkgutil
import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from loop.errors import InputError
from loop.records.request import Capability
from loop.records.text import counted, fold, listed, quoted, suggestion

Router = Callable[[str], object]

# The mean of a pair's two misroute rates from which it is reported.
CONFUSED = 0.25


class Routing(NamedTuple):
    """The confused pairs by position, worst first, and an account of what was asked."""

    confusion: dict[tuple[int, int], float]
    detail: str
    failed: bool = False


def route(
    router: Router | str, capabilities: list[Capability], held_out: list[Capability] | None
) -> Routing:
    """Run the router. Whatever it raises is reported, so that the other scans are not lost."""
    questions, detail = _questions(capabilities, held_out)
    if not any(questions):
        return Routing({}, f"There was no utterance to ask about. {detail}", failed=True)
    doing = "while loading"
    answers: Counter[tuple[int, str]] = Counter()
    try:
        ask = _load(router) if isinstance(router, str) else router
        for position, texts in enumerate(questions):
            for text in texts:
                doing = f"on {quoted(text)}"
                answers[position, _label(ask(text))] += 1
    except _NoRouter:
        raise
    except (Exception, SystemExit) as error:
        raised = f"{type(error).__name__}: {quoted(error, 200)}"
        return Routing({}, f"The router failed {doing} with {raised}.", failed=True)
    return _tally(answers, [each.id for each in capabilities], [*map(len, questions)], detail)


class _NoRouter(InputError):
    """The name leads to no function: a mistake in the command, not a fault of the router."""


def _load(name: str) -> Router:
    if not re.fullmatch(r"(?!\d)\w+(\.(?!\d)\w+)*:(?!\d)\w+(\.\w+)*", name) or ".py:" in name:
        raise _NoRouter(f"The router {quoted(name)} is not MODULE:FUNCTION, as in my_app:route.")
    module, _, path = name.partition(":")
    try:
        found = pkgutil.resolve_name(f"{module}:")
    except ModuleNotFoundError as error:
        if not f"{module}.".startswith(f"{error.name}."):
            raise
        raise _NoRouter(
            f"The router's module {quoted(module)} was not found. "
            "Run the scan in its folder, or add that folder to PYTHONPATH."
        ) from error
    for step in path.split("."):
        if not hasattr(found, step):
            advice = suggestion(step, (each for each in dir(found) if not each.startswith("_")))
            raise _NoRouter(f"The router {quoted(name)} does not exist. {advice}")
        found = getattr(found, step)
    if not callable(found):
        raise _NoRouter(f"The router {quoted(name)} cannot be called. Name a function.")
    router: Router = found
    return router


def _questions(
    capabilities: list[Capability], held_out: list[Capability] | None
) -> tuple[list[list[str]], str]:
    """The utterances to ask about for each capability, and which they are."""
    if held_out is None:
        questions = [each.utterances for each in capabilities]
        remarks = [
            f"Asked about {counted(sum(map(len, questions)), 'utterance')}, the capabilities' own. "
            "A router that was trained on them hides its confusion: give held-out ones."
        ]
    else:
        seen = {text.casefold() for each in capabilities for text in each.utterances}
        given = {each.id: each.utterances for each in held_out}
        offered = [given.pop(each.id, []) for each in capabilities]
        questions = [[text for text in texts if text.casefold() not in seen] for texts in offered]
        asked = sum(map(len, questions))
        remarks = [f"Asked about {counted(asked, 'held-out utterance')}."]
        if repeats := sum(map(len, offered)) - asked:
            remarks.append(f"Left out {repeats:,} that repeat a capability's own.")
        if given:
            remarks.append(f"Left out those of unknown capabilities: {listed(given)}.")
    if unasked := [
        each.id for each, texts in zip(capabilities, questions, strict=True) if not texts
    ]:
        remarks.append(f"Not asked about: {listed(unasked)}.")
    return questions, " ".join(remarks)


def _label(answer: object) -> str:
    """The id in an answer, which may be a ranking or an (id, score) pair."""
    while isinstance(answer, list | tuple):
        answer = answer[0] if answer else None
    return "" if answer is None else str(answer)


def _tally(
    answers: Counter[tuple[int, str]], ids: list[str], asked: list[int], detail: str
) -> Routing:
    positions = {name: i for form in (fold, str) for i, name in enumerate(map(form, ids))}
    rates: dict[tuple[int, int], float] = {}
    unknown: Counter[str] = Counter()
    for (right, label), times in answers.items():
        given = positions.get(label, positions.get(fold(label)))
        if given is None:
            unknown[quoted(label, 30) if label else "None"] += times
        elif given != right:
            pair, sides = (min(right, given), max(right, given)), 2 if asked[given] else 1
            rates[pair] = rates.get(pair, 0) + times / asked[right] / sides
    if unknown:
        detail += (
            f" {counted(unknown.total(), 'answer')} named no capability: {listed(unknown, 3)}."
        )
    worst_first = sorted(rates.items(), key=lambda item: (-item[1], item[0]))
    confusion = {pair: rate for pair, rate in worst_first if round(rate, 6) >= CONFUSED}
    return Routing(confusion, detail, failed=unknown.total() == answers.total())
