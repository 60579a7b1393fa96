"""Stages as calls: what each needs, gives and removes, in every order that `after` allows."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from glob import escape
from typing import Any, NamedTuple
from unicodedata import normalize

from loop.problem.offers import Cited
from loop.records.request import Capability

_SLOT = re.compile(r"\{([^{}\s]+)\}")


class Step(NamedTuple):
    """One stage. Steps are known by their index in a plan, from 0."""

    cited: Cited | None
    """None if it uses nothing that is on record."""
    after: tuple[int, ...]
    """Earlier steps that must have ended."""
    needs: tuple[str, ...] = ()
    gives: tuple[str, ...] = ()
    removes: tuple[str, ...] = ()
    """Without those that it gives again."""

    def applied(self, states: Iterable[str]) -> list[str]:
        """The states that hold afterwards."""
        kept = (each for each in states if each not in self.removes)
        return list(dict.fromkeys([*kept, *self.gives]))


class Gap(NamedTuple):
    """A state that may not hold where it must."""

    step: int | None
    """The one that needs it. None stands for the end."""
    state: str
    remover: int | None
    """A step that may have removed it. None if nothing gives it in time."""


def state(text: str) -> str:
    """The form in which states are compared."""
    return " ".join(normalize("NFC", text.casefold()).split())


def slots(capability: Capability) -> list[str]:
    """The arguments that its states name. With no `parameters`, braces are only text."""
    texts = (*capability.needs, *capability.gives, *capability.removes)
    found = (name for text in texts for name in _SLOT.findall(text))
    return [] if capability.parameters is None else list(dict.fromkeys(found))


def with_defaults(capability: Capability, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments, and the schema's defaults for those that are left out."""
    properties: Any = (capability.parameters or {}).get("properties") or {}
    described = ((name, each) for name, each in properties.items() if isinstance(each, dict))
    return {name: each["default"] for name, each in described if "default" in each} | {**arguments}


def step(
    cited: Cited, capability: Capability, arguments: Mapping[str, Any], after: tuple[int, ...]
) -> Step:
    """A call, with its arguments put into its capability's states."""
    values = with_defaults(capability, arguments) if capability.parameters is not None else {}
    needs, gives, removes = (
        tuple(dict.fromkeys(each for text in texts for each in _filled(text, values)))
        for texts in (capability.needs, capability.gives, capability.removes)
    )
    again = set(gives)
    return Step(cited, after, needs, gives, tuple(each for each in removes if each not in again))


def _filled(text: str, values: Mapping[str, Any]) -> Iterator[str]:
    """Where one argument is a list, as of the files to delete, there is a state for each item."""
    lists = [name for name in set(_SLOT.findall(text)) if isinstance(values.get(name), list)]
    if len(lists) != 1:
        yield state(_SLOT.sub(lambda slot: _written(values.get(slot[1], slot[0])), text))
        return
    for item in values[lists[0]]:
        yield from _filled(text, {**values, lists[0]: _written(item)})


def _written(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def could_give(capability: Capability, wanted: str) -> bool:
    """Whether it gives the state, with some arguments."""
    return any(fits(text, wanted, bool(slots(capability))) for text in capability.gives)


def fits(text: str, wanted: str, is_template: bool) -> bool:
    """Whether a capability's text can stand for this state."""
    form = state(_SLOT.sub("\0", text) if is_template else text)
    return fnmatchcase(wanted, escape(form).replace("\0", "*"))


def ancestors(steps: Sequence[Step]) -> list[set[int]]:
    """For each step, and then for the end, all the steps that surely come before it."""
    before: list[set[int]] = []
    for each in steps:
        before.append(set(each.after).union(*(before[i] for i in each.after)))
    return [*before, set(range(len(steps)))]


def gaps(steps: Sequence[Step], given: Iterable[str], done_when: Iterable[str]) -> Iterator[Gap]:
    """Each need that fails in some order that `after` allows, then each state of `done_when`.

    A state surely holds before a step if it is given or an earlier step gives it, and if each step
    that removes it either surely comes later, or is surely followed in time by one that gives it.
    """
    start, before = set(map(state, given)), ancestors(steps)
    givers, removers = defaultdict(list), defaultdict(list)
    for i, each in enumerate(steps):
        for made in each.gives:
            givers[made].append(i)
        for gone in each.removes:
            removers[gone].append(i)
    wants = [*(each.needs for each in steps), tuple(dict.fromkeys(map(state, done_when)))]
    for at, needs in enumerate(wants):
        here = at if at < len(steps) else None
        for need in needs:
            overtaken: set[int] = set()  # The givers that come in time, and all before them.
            for giver in reversed(givers[need]):
                if giver in before[at] and giver not in overtaken:
                    overtaken |= {giver, *before[giver]}
            if not overtaken and need not in start:
                yield Gap(here, need, None)
                continue
            for i in removers[need]:
                if i != at and at not in before[i] and i not in overtaken:
                    yield Gap(here, need, i)
                    break


def needed(steps: Sequence[Step], given: Iterable[str], done_when: Iterable[str]) -> list[int]:
    """The steps that a sound plan's goal rests on, in number order. The others are padding.

    A need rests on the last step that made it true, or on none if it held all along.
    """
    made_by: dict[str, int | None] = dict.fromkeys(map(state, given))
    rests_on: list[set[int | None]] = []
    for i, each in enumerate(steps):
        rests_on.append({made_by.get(need) for need in each.needs})
        for gone in each.removes:
            made_by.pop(gone, None)
        for new in each.gives:
            made_by.setdefault(new, i)
    wanted = {made_by.get(goal) for goal in map(state, done_when)}
    for i in reversed(range(len(steps))):
        if i in wanted:
            wanted |= rests_on[i]
    return [i for i in range(len(steps)) if i in wanted]
