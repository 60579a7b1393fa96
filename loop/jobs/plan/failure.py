"""Why a run found too few plans, in words for people. Findings are worded for the model."""

from collections import Counter
from collections.abc import Sequence

from loop.jobs.plan.pool import Pool
from loop.jobs.plan.solving import Solving
from loop.records.result import Shortfall
from loop.records.text import counted, joined, quoted
from loop.records.verdict import Finding
from loop.runs.events import Judged

SAME = "{was} the same plan under other names"
ALIKE = "{was} too like another plan"

# By `check/code`, or else by check. Each completes "it ..." and "they ...".
_CAUSES = {
    "diversity/identical": SAME,
    "disguise": SAME,
    "review/same_plan": SAME,
    "diversity": ALIKE,
    "diversity/repeats_earlier": "repeated an earlier plan",
    "disguise/repeats_earlier": "repeated an earlier plan",
    "diversity/unchanged": "changed nothing",
    "limits": "missed a limit",
    "limits/bad_quantity": "had quantities that cannot be supplied",
    "limits/not_eligible": "used something that is not eligible",
    "limits/unknown_fact": "rested on a fact that is unknown",
    "stages": "had calls that would not work",
    "stages/goal_not_reached": "did not reach the goal",
    "stages/repeats_failed": "repeated a call that had failed",
    "diversity/turned_down": "went back to a plan that was turned down",
    "grounding": "relied on something that is not on record",
    "grounding/nothing_used": "used no capability",
    "review/unreviewed": "got no usable answer from the reviewer",
    "claims": "claimed something that is not on record",
    "constraints/required": "left out something that is required",
    "constraints/excluded": "used something that is excluded",
    "review": "did not pass the review",
    "vocabulary": "used a label that the vocabulary lacks",
    "operator": "did not have the parts that the operator needs",
    "coherence": "did not hold together",
    "schema": "{was} incomplete or malformed",
}
OWN_CHECKS = {key.partition("/")[0] for key in _CAUSES}
_NO_PLANS = {
    "refused": "the model refused",
    "cut_off": "the model's reply was cut off at its output limit (raise max_tokens)",
    "empty": "the model's reply was empty",
    "not_json": "the model's reply could not be read",
}


def cause(finding: Finding) -> str:
    """What an error means for a plan, with `{was}` left for "was" or "were"."""
    known = _CAUSES.get(f"{finding.check}/{finding.code}") or _CAUSES.get(finding.check)
    return known or "failed another check"


def why_too_few(pool: Pool, verdicts: Sequence[Judged]) -> str:
    """One sentence: how many plans were found, and what became of the others."""
    found, needed = len(pool.best.chosen), pool.rules.needed
    if found >= needed:  # Plans that were only checked fail if any of them does.
        count = f"Only {found} of the {len(pool.candidates)} plans pass together"
    elif found:
        count = f"Only {found} of the {needed} plans needed {_was(found)} found"
    else:
        count = (
            f"None of the {needed} plans needed was found" if needed > 1 else "No plan was found"
        )
    others = [n for n in range(len(pool.candidates)) if n not in pool.best.chosen]
    causes = Counter(_first_cause(pool, number) for number in others)
    fates = [(times, what.format(was=_was(times))) for what, times in causes.most_common()]
    if not fates:
        return f"{count}; {_silence(verdicts, found)}."
    if found:
        which = "the other" + f" {len(others)}" * (len(others) > 1)
    else:
        which = f"the {len(others) if others[1:] else 'one'} that the model wrote"
    if len(fates) == 1:
        return f"{count}; {which} {fates[0][1]}."
    return f"{count}; of {which}, {joined(f'{times} {what}' for times, what in fates)}."


def why_fewer(pool: Pool, shortfall: Shortfall, solving: Solving) -> str:
    """How many plans there are, and who says that there are no more.

    The solver proves only that its list is whole. It knows nothing of a model's reason or remedy.
    """
    plans, needed = pool.best_plans, counted(pool.rules.needed, "plan")
    said = [f"Only {len(plans)} of the {needed} asked for {_was(len(plans))} found."]
    said = said if plans else [f"None of the {needed} asked for was found."]
    if solving.answer and shortfall == solving.shortfall():
        return " ".join([*said, shortfall.reason])
    if solving.used_up(plans):
        said.append("The solver proved that no other set of capabilities is an option.")
    elif unused := solving.unused(plans):
        said.append(f"But the solver knows of {counted(len(unused), 'unused option')}.")
    said.append(f"The model's reason, which nothing checked: {quoted(shortfall.reason, 400)}")
    if shortfall.would_need:
        said.append(f"It says that more would need: {quoted(shortfall.would_need, 400)}")
    return " ".join(said)


def _first_cause(pool: Pool, number: int) -> str:
    causes = [cause(finding) for finding, _ in pool.faults(number)]
    return SAME if SAME in causes else next(iter(causes), "had no fault, but made no full set")


def _silence(verdicts: Sequence[Judged], found: int) -> str:
    """Why the model's last reply brought no plan."""
    codes = (finding.code for finding in verdicts[-1].verdict.findings if not finding.plans)
    known = next((_NO_PLANS[code] for code in codes if code in _NO_PLANS), None)
    return known or f"the model offered {'no other' if found else 'none'}"


def _was(number: int) -> str:
    return "was" if number == 1 else "were"
