"""Runs and threads to keep, made with scripted replies."""

from loop import PlanLoop, choose
from loop.testing import ScriptedModel
from tests.samples import GOOD, REFERRALS, REQUEST, batch


def planner(place, *replies, **settings):
    return PlanLoop(model=ScriptedModel(replies), runs=place, **settings)


def one_run(place, request=REQUEST, **settings):
    with planner(place, batch(*GOOD), **settings) as loop:
        return loop.run(request)


def a_thread(place):
    """A run, a choice from it, one more plan, and the choice of that plan."""
    with planner(place, batch(*GOOD), batch(REFERRALS)) as loop:
        first = loop.run(REQUEST)
        early = choose(first, 3, by="Kim", reason="It is simple.", runs=place)
        more = loop.more(first, 1)
    return first, early, more, choose(more, 1, by="Kim", reason="It reaches more.", runs=place)
