"""What a plan starts from: one of the solver's options, or else an idea of the model's."""

from collections import Counter
from typing import NamedTuple

from loop.checks.rules import Rules
from loop.jobs.plan.no_model import summary
from loop.jobs.plan.stepwise.interview import Interview
from loop.jobs.plan.stepwise.sentences import called, ended, sentence
from loop.jobs.schemas import choice
from loop.jobs.state import Steps
from loop.problem.offers import Cited
from loop.records.calls import Message
from loop.records.facts import written
from loop.records.options import Option
from loop.records.plan import Quantity
from loop.records.request import Capability, Participant
from loop.records.text import joined

_FEW = 3
"""Of a supplier's lines, so many show a model what kind of goods they are."""


class Idea(NamedTuple):
    """The heart of a plan, to which its operator and the rest of its cast are fitted."""

    text: str
    """It becomes the plan's summary."""
    leads: list[Participant]
    """Whom it rests on, each with only the capabilities that it uses."""
    option: Option | None = None
    number: int | None = None
    """The option's, by which the plan takes its quantities."""


def using(who: Participant, *capabilities: Capability) -> Participant:
    """The participant with no other capabilities than these."""
    return who.model_copy(update={"capabilities": list(capabilities)})


def invent(
    talk: Interview,
    people: list[Participant],
    needy: Participant,
    uses: Counter[Cited],
    story: list[Message],
) -> Steps[Idea]:
    """The model picks a capability, of whoever has led least so far, and says what to do with it.

    Left to write freely, a small model gives one participant another's skills.
    """
    offers = [(who, capability) for who in people for capability in who.capabilities]
    led = Counter(who for who, _ in uses)
    rank = [(uses[who.id, each.id], who is needy, led[who.id]) for who, each in offers]
    leads = {
        talk.render("offer", who=who, capability=capability): using(who, capability)
        for (who, capability), place in zip(offers, rank, strict=True)
        if place == min(rank)
    } or {called(who): who for who in people}
    fields = {"capability": choice(leads), "idea": sentence(talk.system)}
    answers = yield from talk.fill("idea", fields, story, needy=needy, first=not story)
    lead = leads[answers["capability"]]
    uses.update((lead.id, capability.id) for capability in lead.capabilities)
    return Idea(ended(answers["idea"]), [lead])


def from_option(talk: Interview, rules: Rules, number: int, option: Option) -> Idea:
    """The option in words. No model writes these, so their figures are the solver's."""
    assert rules.request
    taken = set(option.cited)
    leads = [
        using(who, *capabilities[:_FEW] if option.award else capabilities)
        for who in rules.usable
        if (capabilities := [each for each in who.capabilities if (who.id, each.id) in taken])
    ]
    if option.award:
        return Idea(summary(option, rules.request), leads, option, number)
    amounts = stated(rules, option.quantities)
    shares = [
        talk.render("share", who=who, capability=each, amount=amounts.get((who.id, each.id)))
        for who in leads
        for each in who.capabilities
    ]
    return Idea(talk.render("shares", shares=joined(shares)), leads, option, number)


def stated(rules: Rules, quantities: list[Quantity]) -> dict[Cited, str]:
    """The quantities as people write them, but for capabilities that are simply used or not."""
    return {
        key: written(each.quantity)
        for each in quantities
        if (key := (each.participant, each.capability)) in rules.offers
        and rules.offers[key].needs_quantity
    }
