"""A vocabulary: the closed lists of labels that plans are written in."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Literal, get_args

from pydantic import Field

from loop.records.base import InputModel, Several, Text
from loop.records.data import Place
from loop.records.text import quoted, suggestion, words

Kind = Literal["operator", "role", "edge", "action"]
KINDS: tuple[Kind, ...] = get_args(Kind)
# Words that people put around a label without changing it: "to teach", "review phase".
_WRAPPING = re.compile(
    r"^(to|the|an?) | (to|for|role|phase|stage|step|model|approach|scheme|strategy|based)$"
)
_ENDINGS = [
    (re.compile(ending), replacement)
    for ending, replacement in (
        (r"(?<=..)ie[sd]$", "y"),
        (r"(?<=..[^s])s$", ""),
        (r"(?<=...)eed$", "ee"),
        (r"(?<=..[^e])ed$|(?<=...)ing$", ""),
        (r"(?<=..[^e])e$", ""),
        (r"([bgmnprtl])\1$", r"\1"),
        (r"(?<=[iy])z", "s"),
    )
]


class Label(InputModel):
    """What a label means, and other words for it."""

    means: Text
    """Its definition, which the model is shown."""
    synonyms: Several[Text] = []
    """Other words that mean this label and no other of its kind."""

    @classmethod
    def _expand(cls, data: Any) -> Any:
        return {"means": data} if isinstance(data, str) else data


class RoleLabel(Label):
    needs_capability: bool = False
    """Whether its holder must cite a capability."""


class EdgeLabel(Label):
    symmetric: bool = False
    """Whether it has no direction."""


class ActionLabel(Label):
    telling: bool = False
    """Whether having it makes a plan another plan, as teaching does to repairing."""


class Part(InputModel):
    """A place in an outline. `who` completes the question "Who ...?"."""

    role: Text
    who: Text
    cites: bool = True


class OutlineEdge(InputModel):
    """An edge between two parts of an outline. `what` is the kind of thing that passes."""

    from_: Text = Field(alias="from")
    type: Text
    to: Text
    what: str = ""


class OutlineStage(InputModel):
    """A stage of an outline. `does` says what the part does, in place of the action's meaning."""

    action: Text
    by: Text
    does: str = ""


class Outline(InputModel):
    """The skeleton that defines an operator, which the `steps` strategy asks a model to fill."""

    parts: dict[str, Part] = Field(min_length=1)
    edges: list[OutlineEdge] = []
    stages: list[OutlineStage] = []
    cues: Several[Text] = Field(default=[], exclude_if=lambda cues: not cues)
    """Words that show an idea to be of this kind. With any, only such an idea gets the operator."""

    def is_cued_by(self, text: str) -> bool:
        """Whether the text has one of the cues, in any tense or number."""
        said, *cues = (" ".join(map(uninflected, label_words(t))) for t in (text, *self.cues))
        return any(f" {cue} " in f" {said} " for cue in cues)


class Headcount(InputModel):
    """How many participants may hold a role. A bare number is the least."""

    at_least: int = Field(default=0, ge=0)
    at_most: int | None = Field(default=None, ge=0)

    @classmethod
    def _expand(cls, data: Any) -> Any:
        return data if isinstance(data, Mapping | cls) else {"at_least": data}

    def __str__(self) -> str:
        if self.at_most is None:
            return f"at least {self.at_least}"
        if self.at_most == self.at_least:
            return f"exactly {self.at_most}" if self.at_most else "none"
        return f"{self.at_least} to {self.at_most}"

    def allows(self, count: int) -> bool:
        """Whether so many may hold the role."""
        return self.at_least <= count and (self.at_most is None or count <= self.at_most)


class OperatorLabel(Label):
    outline: Outline | None = None
    needs: dict[Text, Headcount] = Field(default={}, exclude_if=lambda needs: not needs)
    """By role, how many participants a plan with this operator must have in it."""


class Vocabulary(InputModel):
    """Labels by kind, and optional closed scales. `docs/vocabularies.md` describes the file."""

    name: Text = "custom"
    """What messages and reports call it."""
    operators: dict[Text, OperatorLabel] = Field(min_length=1)
    """Ways of meeting a goal."""
    roles: dict[Text, RoleLabel] = Field(min_length=1)
    """Parts that a participant can take."""
    edges: dict[Text, EdgeLabel] = Field(min_length=1)
    """Kinds of thing that pass between participants."""
    actions: dict[Text, ActionLabel] = Field(min_length=1)
    """Kinds of stage."""
    facets: dict[Text, list[Text]] = {}
    """Closed scales, which a policy can make decisive."""
    facet_words: dict[Text, Several[Text]] = {}
    """For a facet's value, the words besides its own by which a plan bears it out."""

    def labels(self, kind: Kind) -> Mapping[str, Label]:
        """The labels of one kind."""
        found: Mapping[str, Label] = getattr(self, f"{kind}s")
        return found

    @cached_property
    def plain(self) -> dict[str, Any]:
        """All of it as JSON data, made once for the many prompts that show it."""
        return self.model_dump(mode="json")

    @cached_property
    def symmetric(self) -> frozenset[str]:
        """The edge types that have no direction."""
        return frozenset(name for name, edge in self.edges.items() if edge.symmetric)

    @cached_property
    def telling(self) -> dict[str, tuple[list[str], list[str]]]:
        """For each telling action: its own words, and those of the operators that rest on it."""
        found = {n: ([n, *a.synonyms], list[str]()) for n, a in self.actions.items() if a.telling}
        for name, operator in self.operators.items():
            for move in operator.outline.stages if operator.outline else []:
                if move.action in found:
                    found[move.action][1].extend([name, *operator.synonyms])
        return found

    @cached_property
    def forms(self) -> dict[Kind, dict[str, list[str]]]:
        """By kind, the labels that each form of a name or synonym stands for."""
        index: dict[Kind, dict[str, list[str]]] = {kind: {} for kind in KINDS}
        for kind in KINDS:
            for name, label in self.labels(kind).items():
                for key in {form(word) for word in (name, *label.synonyms)}:
                    index[kind].setdefault(key, []).append(name)
        return index

    @cached_property
    def phrases(self) -> dict[Kind, dict[tuple[str, ...], set[str]]]:
        """As `forms`, but word by word, and also run together: `set up` is also `setup`."""
        index: dict[Kind, dict[tuple[str, ...], set[str]]] = {kind: {} for kind in KINDS}
        for kind in KINDS:
            for name, label in self.labels(kind).items():
                for word in filter(form, (name, *label.synonyms)):
                    for key in (tuple(map(uninflected, label_words(word))), (form(word),)):
                        index[kind].setdefault(key, set()).add(name)
        return index

    def collisions(self) -> Iterator[tuple[Place, str]]:
        """Names and synonyms that stand for two labels of one kind, and so map to neither."""
        for kind in KINDS:
            for name, label in self.labels(kind).items():
                for word in (name, *label.synonyms):
                    first = self.forms[kind][form(word)][0]
                    if first != name:
                        advice = f"{quoted(word)} also stands for '{first}'. Keep it under one."
                        yield (f"{kind}s", name), advice

    def broken_rules(self) -> Iterator[tuple[Place, str]]:
        """Places where an operator names a label or a part that does not exist, or cannot hold."""
        for name, operator in self.operators.items():
            for role, need in operator.needs.items():
                at = ("operators", name, "needs", role)
                if role not in self.roles:
                    yield at, f"{quoted(role)} is not a role. {suggestion(role, self.roles)}"
                elif not need.allows(need.at_least):
                    yield at, "at_least is above at_most. Swap them, or change one."
            for place, word, known in self._mentions(operator.outline):
                if word not in known:
                    advice = f"{quoted(word)} is not defined. {suggestion(word, known)}"
                    yield ("operators", name, "outline", *place), advice

    def _mentions(self, outline: Outline | None) -> Iterator[tuple[Place, str, Mapping[str, Any]]]:
        if outline is None:
            return
        for name, part in outline.parts.items():
            yield ("parts", name, "role"), part.role, self.roles
        for i, tie in enumerate(outline.edges):
            yield ("edges", i, "from"), tie.from_, outline.parts
            yield ("edges", i, "type"), tie.type, self.edges
            yield ("edges", i, "to"), tie.to, outline.parts
        for i, move in enumerate(outline.stages):
            yield ("stages", i, "action"), move.action, self.actions
            yield ("stages", i, "by"), move.by, outline.parts


def label_words(label: str) -> list[str]:
    """A label's words, camelCase split."""
    spaced = " ".join(words(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label)))
    return _WRAPPING.sub("", spaced).split()


def form(label: str) -> str:
    """Equal for `Hand-over`, `handover` and `handing over`; different for trainer and trainee."""
    return "".join(map(uninflected, label_words(label)))


def uninflected(word: str) -> str:
    """A word without its plural or tense. A stemmer would go on to merge a doer with the deed."""
    for ending, replacement in _ENDINGS:
        word = ending.sub(replacement, word)
    return word
