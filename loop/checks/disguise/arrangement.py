"""What is left of a plan without its labels: the parts that a generator cannot rename."""

from collections.abc import Hashable
from dataclasses import dataclass

from loop.records.languages import stem
from loop.records.plan import Plan, Stage
from loop.records.text import words
from loop.records.vocabulary import Vocabulary

_FILLER = frozenset(
    words(
        "a an and are as at be by each every for from has have in into is it its of on or out s so "
        "that the their them then they this to up what which who with"
    )
)


@dataclass(frozen=True, slots=True)
class Arrangement:
    """Who takes part with what, who is linked to whom, and who does what in which order."""

    cast: frozenset[str]
    uses: frozenset[tuple[str, str]]
    links: frozenset[frozenset[str]]
    actors: tuple[str, ...]
    """Who acts at each stage. Empty unless every stage says."""
    sentences: tuple[frozenset[str], ...]
    """The content words of each stage."""
    wording: frozenset[str]
    telling_labels: frozenset[str]
    """The vocabulary's telling actions that a stage is labelled with."""
    telling_words: frozenset[str]
    """Those that a stage's sentence names."""

    @property
    def outline(self) -> frozenset[Hashable]:
        """All but the wording, as one set."""
        turns = zip(self.actors, self.actors[1:], self.actors[2:], strict=False)
        return frozenset([*self.cast, *self.uses, *self.links, *turns, self.actors])


def arrangement(plan: Plan, vocabulary: Vocabulary) -> Arrangement:
    """The arrangement of a plan whose labels are mapped."""
    actors = tuple(_actor(plan, stage) for stage in plan.stages)
    sentences = tuple(
        frozenset(stem(word) for word in words(stage.description) if word not in _FILLER)
        for stage in plan.stages
    )
    wording = frozenset[str]().union(*sentences)
    text = " ".join(stage.description for stage in plan.stages)
    labelled = {stage.action for stage in plan.stages} & vocabulary.telling.keys()
    worded = {
        action
        for action, (stems, unspaced) in vocabulary.telling.items()
        if stems & wording or any(word in text for word in unspaced)
    }
    return Arrangement(
        cast=frozenset(role.participant for role in plan.roles),
        uses=frozenset((r.participant, name) for r in plan.roles for name in r.capabilities),
        links=frozenset(
            frozenset((a, b))
            for edge in plan.edges
            for a in plan.holders(edge.from_)
            for b in plan.holders(edge.to)
            if a != b
        ),
        actors=actors if all(actors) else (),
        sentences=sentences,
        wording=wording,
        telling_labels=frozenset(labelled),
        telling_words=frozenset(worded),
    )


def _actor(plan: Plan, stage: Stage) -> str:
    holders = plan.holders(stage.by)
    return holders[0] if len(holders) == 1 else ""
