"""Have the model write the words of a plan whose idea and cast are settled."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from typing import Any, NamedTuple

from loop.checks.rules import Rules
from loop.jobs.plan.no_model import CROWD
from loop.jobs.plan.stepwise.casting import Cast, Player, Turn
from loop.jobs.plan.stepwise.ideas import Idea
from loop.jobs.plan.stepwise.interview import Interview
from loop.jobs.plan.stepwise.sentences import called, ended, phrase, sentence, trimmed
from loop.jobs.replies import read_answer, read_object
from loop.jobs.schemas import Schema, choice
from loop.jobs.state import Steps
from loop.readers.details import inlined
from loop.records.facts import BOUNDS, written
from loop.records.request import Capability, LoadedRequest, Participant
from loop.records.text import capital, joined, words
from loop.records.vocabulary import OutlineEdge

UNSTATED = "not stated"
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|[。！？]|$)", re.MULTILINE)
_MOST_SAID = 700
"""Characters of the sources that one plan's cast is shown with."""


class _Stage(NamedTuple):
    turn: Turn
    by: str
    who: Participant | None
    """None where `by` is a role."""
    uses: Capability | None = None


def profile(who: Participant, amounts: dict[tuple[str, str], str]) -> dict[str, Any]:
    """A participant for a template. A quantity that is settled takes the place of its bounds."""
    capabilities = [
        each.model_dump(mode="json")
        | {
            "amount": (amount := amounts.get((who.id, each.id))),
            "facts": {
                name: written(value)
                for name, value in each.facts.items()
                if not (amount and name in BOUNDS)
            },
        }
        for each in who.capabilities
    ]
    return who.model_dump(mode="json") | {"capabilities": capabilities}


def said_of(cast: list[Participant], request: LoadedRequest) -> list[str]:
    """The sources' sentences that the cast's quotes stand in, then those that name one of it.

    A quote alone leaves out the terms on which it was offered.
    """
    quotes = {(c.source, c.quote) for who in cast for c in who.capabilities if c.quote}
    names = [called(who).casefold() for who in cast]
    cited, quoting, naming = {source for source, _ in quotes}, [], []
    for source in (each for each in request.sources if each.id in cited):
        own = [quote for of, quote in quotes if of == source.id]
        for text in _SENTENCE.findall(source.text):
            if any(quote in text for quote in own):
                quoting += [text] * (text.rstrip(".") not in own)
            elif any(name in text.casefold() for name in names):
                naming.append(text)
    lengths = accumulate(map(len, found := [*quoting, *naming]))
    return [text for text, length in zip(found, lengths, strict=True) if length <= _MOST_SAID]


def write(
    talk: Interview, rules: Rules, idea: Idea, cast: Cast, alike: Sequence[Sequence[str]]
) -> Steps[dict[str, Any]]:
    """The whole plan, unchecked. `alike` has the actions of other plans with its operator."""
    assert rules.request
    stages = _with_uses(list(_stages(cast)), cast, idea)
    facets = _facets(rules, talk.system)
    fields = _fields(rules, talk.system, stages, alike)
    # What a party of an option gives is its capability, so that needs no asking.
    asked = [
        tie
        for tie in cast.ties
        if not (idea.option and all(each.who in idea.leads for each in cast.holders(tie.from_)))
    ]
    fields |= {f"what{n}": phrase("") for n in range(1, len(asked) + 1)}
    fields |= {name: choice([*scale, UNSTATED]) for name, scale in facets.items()}
    if not idea.option:
        fields["title"] = phrase(talk.system)
    answers = yield from talk.fill(
        "stages",
        fields,
        [],
        idea=idea.text,
        stages=[_stage_data(rules, stage) for stage in stages],
        actions=list(rules.vocabulary.actions),
        ties=[
            {
                "tie": tie,
                "giver": cast.holders(tie.from_)[0].who,
                "taker": cast.holders(tie.to)[0].who,
            }
            for tie in asked
        ],
        facets=facets,
        titled=not idea.option,
    )
    title = _names(talk, idea.leads) if idea.option else trimmed(answers["title"])
    draft: dict[str, Any] = {
        "title": capital(title),
        "summary": idea.text,
        "operator": cast.operator,
        "roles": [_role(player) for player in cast.players],
        "edges": list(_edges(cast, [(tie, answers[f"what{n}"]) for n, tie in enumerate(asked, 1)])),
        "stages": [
            {
                "number": n,
                "action": stage.turn.action or answers[f"kind{n}"],
                "by": stage.by,
                "description": ended(answers[f"step{n}"]),
                "uses": stage.uses and stage.uses.id,
            }
            for n, stage in enumerate(stages, 1)
        ],
        "option": idea.number,
        "quantities": [] if idea.option else (yield from _quantities(talk, rules, cast)),
        "facets": {name: answers[name] for name in facets if answers[name] != UNSTATED},
    }
    if (schema := rules.request.details) is not None:
        question = talk.render("details", schema=schema, idea=idea.text)
        reply = yield from talk.ask("details", question, {"type": "object"} | inlined(schema))
        draft["details"] = read_object(reply)
    return draft


def _edges(cast: Cast, said: list[tuple[OutlineEdge, str]]) -> Iterator[dict[str, str]]:
    for tie in cast.ties:
        what = next((trimmed(text) for of, text in said if of is tie), None)
        for giver, taker in product(cast.holders(tie.from_), cast.holders(tie.to)):
            given = what or joined(map(called, giver.who.capabilities))
            yield {"from": giver.who.id, "type": tie.type, "to": taker.who.id, "what": given}


def _stages(cast: Cast) -> Iterator[_Stage]:
    for turn in cast.turns:
        if len(holders := cast.holders(turn.part)) >= CROWD:
            yield _Stage(turn, holders[0].role, None)
        else:
            yield from (_Stage(turn, each.who.id, each.who) for each in holders)


def _with_uses(stages: list[_Stage], cast: Cast, idea: Idea) -> list[_Stage]:
    """Each cited capability gets a stage of its owner's, so that some stage does that work.

    The work is in the middle of an outline, between agreeing on it and checking it.
    """
    for who, _, part in [] if idea.option and idea.option.award else cast.players:
        for capability in who.capabilities if len(cast.holders(part)) < CROWD else []:
            own = [i for i, stage in enumerate(stages) if stage.by == who.id]
            if free := [i for i in own if not stages[i].uses]:
                at = min(free, key=lambda i: abs(2 * i + 1 - len(stages)))
                stages[at] = stages[at]._replace(uses=capability)
            else:
                at = own[-1] + 1 if own else max(len(stages) - 1, 0)
                stages.insert(at, _Stage(Turn(part), who.id, who, capability))
    return stages


def _fields(
    rules: Rules, record: str, stages: list[_Stage], alike: Sequence[Sequence[str]]
) -> dict[str, Schema]:
    """A sentence for each stage and, after one that has no action, the action that it is."""
    fields, actions = {}, rules.vocabulary.actions
    for n, (turn, _, who, _) in enumerate(stages, 1):
        fields[f"step{n}"] = sentence(record, called(who) if who else "")
        if not turn.action:
            taken = {others[0] for others in alike if others and n == 1}
            fields[f"kind{n}"] = choice([name for name in actions if name not in taken] or actions)
    return fields


def _stage_data(rules: Rules, stage: _Stage) -> dict[str, Any]:
    action = rules.vocabulary.actions.get(stage.turn.action)
    does = action and (stage.turn.does or action.means)
    return {"who": stage.who, "by": stage.by, "does": does, "uses": stage.uses}


def _facets(rules: Rules, record: str) -> dict[str, list[str]]:
    """Only values that the record speaks of, since a guessed one would make two plans differ."""
    said = set(words(record))
    scales = {
        name: [value for value in rules.vocabulary.facets[name] if said.issuperset(words(value))]
        for name in rules.policy.decisive_facets
    }
    return {name: scale for name, scale in scales.items() if scale}


def _role(player: Player) -> dict[str, Any]:
    capabilities = [each.id for each in player.who.capabilities]
    return {"participant": player.who.id, "role": player.role, "capabilities": capabilities}


def _names(talk: Interview, leads: list[Participant]) -> str:
    names = [talk.render("proper", who=who) for who in leads]
    return joined(names if len(names) < CROWD else [*names[:3], "others"])


def _quantities(talk: Interview, rules: Rules, cast: Cast) -> Steps[list[dict[str, str]]]:
    """With no solver, the model must guess."""
    quantities = []
    for who, _, _ in cast.players:
        for each in who.capabilities:
            if (offer := rules.offers.get((who.id, each.id))) and offer.needs_quantity:
                question = talk.render("quantity", who=who, capability=each)
                schema = {"type": "string", "pattern": r"^[0-9]{1,12}(\.[0-9]{1,3})?$"}
                amount = read_answer((yield from talk.ask("quantity", question, schema)))
                quantities.append(
                    {
                        "participant": who.id,
                        "capability": each.id,
                        "quantity": amount.replace(",", ""),
                    }
                )
    return quantities
