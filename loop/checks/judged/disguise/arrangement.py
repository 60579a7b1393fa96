"""What is left of a plan without its labels: the parts that a generator cannot rename."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from itertools import product

from loop.checks.judged.disguise.wording import content, is_foreign, named, telling_words
from loop.checks.rules import Rules
from loop.records.plan import Plan, Stage
from loop.records.text import words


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
    verbatim: tuple[Collection[str], ...]
    """Its words in order. To rules version 1, the same content words were the same sentence."""
    wording: frozenset[str]
    is_foreign: bool
    """Whether its sentences may be in a language whose words the vocabulary lacks."""
    telling: Mapping[str, frozenset[str]]
    """The vocabulary's telling actions that stages are labelled with, and those stages' words."""
    hinted: frozenset[str]
    """The telling actions that a stage's sentence names."""
    cited_for: frozenset[str]
    """Those that a cited capability is for, by its id or its opening words."""

    @property
    def outline(self) -> frozenset[Hashable]:
        """All but the wording, as one set."""
        turns = zip(self.actors, self.actors[1:], self.actors[2:], strict=False)
        return frozenset([*self.cast, *self.uses, *self.links, *turns, self.actors])


def arrangement(plan: Plan, rules: Rules) -> Arrangement:
    """The arrangement of a plan whose labels are mapped."""
    actors = tuple(_actor(plan, stage) for stage in plan.stages)
    sentences = tuple(content(stage.description, rules) for stage in plan.stages)
    wording = frozenset[str]().union(*sentences)
    text = " ".join(stage.description for stage in plan.stages)
    cues = telling_words(rules)
    telling: dict[str, frozenset[str]] = {}
    for stage, said in zip(plan.stages, sentences, strict=True):
        if stage.action in cues:
            telling[stage.action] = said | telling.get(stage.action, frozenset())
    headings = " ".join(_heading(rules, *cited) for cited in plan.cited)
    return Arrangement(
        cast=frozenset(role.participant for role in plan.roles),
        uses=frozenset(plan.cited),
        links=frozenset(
            frozenset((a, b))
            for source, target in {(edge.from_, edge.to) for edge in plan.edges}
            for a, b in product(plan.holders(source), plan.holders(target))
            if a != b
        ),
        actors=actors if all(actors) else (),
        sentences=sentences,
        verbatim=tuple(words(s.description) for s in plan.stages),
        wording=wording,
        is_foreign=is_foreign(text, rules),
        telling=telling,
        hinted=named(cues, text, wording),
        cited_for=named(cues, headings, content(headings, rules)),
    )


def _actor(plan: Plan, stage: Stage) -> str:
    holders = plan.holders(stage.by)
    return holders[0] if len(holders) == 1 else ""


def _heading(rules: Rules, participant: str, name: str) -> str:
    capability = rules.record.get(participant, {}).get(name)
    opening = capability.description.split()[:1] if capability else []
    return " ".join([*words(name)[-1:], *opening])[:80]
