"""The few figures that head a report. None of them may read as a pass that was not one."""

from collections.abc import Iterator
from typing import NamedTuple

from loop.records.text import counted
from loop.report.story import Story


class Glance(NamedTuple):
    """`key` is its id on the page."""

    key: str
    title: str
    value: str
    gloss: str
    tone: str = ""


def glances(story: Story) -> Iterator[Glance]:
    """The outcome, the limits, how much nothing checked, and the state of the logs."""
    for each in filter(None, (_outcome(story), _limits(story))):
        if story.thread.status == "tampered":
            each = each._replace(
                title=f"{each.title}, as claimed", tone=each.tone.replace("good", "")
            )
        yield each
    if unchecked := [point for point in story.scope if point.by == "nothing"]:
        rules = sum(point.constraint for point in unchecked)
        gloss = "for you to judge" + f", including {counted(rules, 'constraint')}" * bool(rules)
        yield Glance("open", "Not checked", counted(len(unchecked), "thing"), gloss, "warn")
    yield Glance("status", "Record", *_STATES.get(story.thread.status, _STATES["incomplete"]))


_STATES = {
    "verified": ("Log verified", "unchanged since it was written", ""),
    "tampered": ("Log tampered", "changed since it was written", "bad"),
    "erased": ("Log erased", "part of it was removed", "warn"),
    "unsigned": ("Not signed", "a choice lacks its signature", "bad"),
    "incomplete": ("Log incomplete", "part of it is missing", "warn"),
}


def _outcome(story: Story) -> Glance:
    end, rounds = story.rounds[-1].ending, len(story.rounds)
    if story.decision and story.decision.forced:
        return Glance("outcome", "Outcome", "Chosen by force", "although it failed", "bad")
    if rounds == 1:
        return Glance("outcome", "Outcome", end.headline, end.gloss, end.tone)
    found = counted(sum(not card.faults for card in story.cards), "plan")
    if end.why:
        gloss = f"the latest request; {found} in {rounds} rounds"
        return Glance("outcome", "Outcome", end.headline, gloss, end.tone)
    return Glance("outcome", "Outcome", f"{found} found", f"in {rounds} rounds")


def _limits(story: Story) -> Glance | None:
    made, row, last = story.decision, story.chosen_row, story.rounds[-1]
    count = sum(any(each.limits()) for each in story.current.measures.values())
    if missed := sum(cell.misses for cell in row.cells) if row else 0:
        told = f"{missed} of {count} missed", "by the plan that was chosen", "bad"
    elif (row and not row.entry.sound) or (made and made.card and made.card.faults):
        told = "Not met", "the chosen plan fails a check", "bad"
    elif last.ending.outcome == "infeasible" and story.cards:
        told = "Cannot be met", "as they were last asked for", "bad"
    elif not story.cards or (made and not row and count):
        return None
    elif not count:
        gloss = "so any total would pass" if last.measures else "so no cost or date was checked"
        told = "None set", gloss, ""
    else:
        who = "the plan that was chosen" if made else "the plan found"
        if not made and story.cards[1:]:
            who = "every plan in its own round" if story.rounds[1:] else "every plan found"
        told = f"{count} of {count} met", f"by {who}, on the facts given", ""
    return Glance("limits", "Limits", *told)
