"""The loop's use of a database: lessons before a run, overlaps and a new lesson after it."""

import logging
import os
from contextlib import suppress
from itertools import chain, zip_longest
from typing import Any

from loop.board import Board, Conflict
from loop.database.keywords import keywords, language_of
from loop.errors import PlanLoopError
from loop.jobs.plan.failure import OWN_CHECKS
from loop.jobs.plan.job import PlanJob
from loop.lessons import Lessons
from loop.records.choice import Choice
from loop.records.inputs import Advice
from loop.records.languages import language_code
from loop.records.plan import Plan
from loop.records.request import LoadedRequest, Participant
from loop.records.result import Result
from loop.records.text import fold, listed

_OVERLAPS = 3
_LESSONS = 5


class Memory:
    """One database's lessons and board."""

    def __init__(self, db: str | os.PathLike[str], learn: bool) -> None:
        self._lessons, self._board, self._learn = Lessons(db), Board(db), learn

    def advice(self, request: LoadedRequest) -> list[Advice]:
        """The lessons that match its concepts (or else its goal) or name a participant, in turn."""
        subject = request.concepts or request.goal
        on_subject = self._lessons.search(subject, _LESSONS, language=request.language)
        on_people = self._lessons.search(_tags(request.usable()), _LESSONS, threshold=0)
        hits = {hit.id: hit for hit in chain(*zip_longest(on_subject, on_people)) if hit}
        return [Advice(title=hit.title, text=hit.text) for hit in hits.values()][:_LESSONS]

    def afterwards(self, job: PlanJob, result: Result) -> Result:
        """Learn from a run that passed, and add its plans' overlaps with the board."""
        request = job.inputs.request
        try:
            if self._learn and result.attempts > 1:
                self._lessons.add(*_lesson(job), _concepts(request), run_id=result.run_id)
            return result.model_copy(update={"overlaps": list(map(self._overlaps, result.plans))})
        except PlanLoopError as error:  # The plans are paid for; a database must not lose them.
            logging.getLogger("loop").warning(
                "The plans passed, but the database failed: %s", error
            )
            return result

    def record_choice(self, choice: Choice, request: LoadedRequest) -> Choice:
        """Put the chosen plan on the board and, when learning, keep the reason as a lesson."""
        try:
            choice = choice.model_copy(update={"task": self._submit(choice)})
            if self._learn:
                lesson = self._lessons.add(*_reason(choice, request), run_id=choice.run_id)
                choice = choice.model_copy(update={"lesson": lesson.id})
        except PlanLoopError as error:
            logging.getLogger("loop").warning(
                "The choice is on record, but the database failed: %s", error
            )
        return choice

    def close(self) -> None:
        self._lessons.close()
        self._board.close()

    def _submit(self, choice: Choice) -> int:
        """Add a choice's task, with its run as the mission, in place of a superseded choice's."""
        [plan] = choice.plans
        task = self._board.submit(*_described(plan), mission_id=choice.run_id, plan=plan)
        for earlier in self._board.tasks(mission_id=choice.supersedes) if choice.supersedes else []:
            with suppress(Conflict):  # It has ended already.
                self._board.cancel(earlier.id, in_favour_of=task.id)
        return task.id

    def _overlaps(self, plan: Plan) -> list[dict[str, Any]]:
        found = self._board.check(*_described(plan), plan=plan, limit=_OVERLAPS)
        return [suggestion.model_dump(mode="json") for suggestion in found]


def _described(plan: Plan) -> tuple[str, str]:
    """A plan as a task's title and description."""
    return plan.title.strip()[:200] or plan.operator, plan.summary[:5000]


def _reason(choice: Choice, request: LoadedRequest) -> tuple[str, str, list[str]]:
    """A choice as a lesson's title, text and concepts. A plan's own words are a model's: none."""
    cast = {fold(role.participant) for role in choice.plans[0].roles}
    ids = [each.id for each in request.participants if fold(each.id) in cast]
    names = listed(map(request.name_of, ids), 5) if ids else "a plan"
    title = f"Why {choice.by} chose {names}, for: {request.goal}"
    return title[:300], choice.reason, _concepts(request) + ids


def _concepts(request: LoadedRequest) -> list[str]:
    """What a request is about: its concepts, or else its goal's keywords but for figures."""
    language = language_code(request.language) if request.language else language_of(request.goal)
    found = (word for word in keywords(request.goal, language) if not word[0].isdigit())
    return request.concepts or list(dict.fromkeys(found))[:50]


def _tags(participants: list[Participant]) -> list[str]:
    """What a lesson about one of them may be tagged: `corvo_metals`, its name, or just `corvo`."""
    names = [fold(name)[:200] for each in participants for name in (each.id, each.name) if name]
    tags = dict.fromkeys([*names, *(name.partition("_")[0] for name in names)])
    return [tag for tag in tags if "," not in tag][:1000]


def _lesson(job: PlanJob) -> tuple[str, str]:
    """A title and a text made of codes, labels and the request's ids: no word of a model's."""
    errors = [
        (finding, [job.pool.origins.index(judged.plans[index]) for index in finding.plans])
        for judged in job.attempts.verdicts[:-1]
        for finding in judged.verdict.findings
        if finding.is_error
    ]
    # A user's check may quote a plan even in its code.
    codes = sorted(
        {f"{f.check} ({f.code})" if f.check in OWN_CHECKS else "a user's check" for f, _ in errors}
    )
    failed = dict.fromkeys(
        " beside ".join(_sketch(job.pool.valid[number].plan) for number in numbers)
        for _, numbers in errors
        if numbers and all(number in job.pool.valid for number in numbers)
    )
    text = f"Failed on {listed(codes)}"
    text += f", with {'; '.join(list(failed)[:2])}. " if failed else ". "
    # Of a plan and its copy, the labels of either may be the false ones, so neither is held up.
    copies = {n for finding, numbers in errors if finding.check == "disguise" for n in numbers}
    sound = [job.pool.valid[n].plan for n in job.pool.best.chosen if n not in copies]
    text += f"Passed with {'; '.join(map(_sketch, sound[:5])) or 'one plan of each such pair'}."
    return f"What passed after failing {listed(codes, 2)}", text


def _sketch(plan: Plan) -> str:
    roles = (f"{role.participant} as {role.role}" for role in plan.roles)
    return f"{plan.operator} ({listed(roles, 5)})"
