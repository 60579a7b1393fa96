"""The `choose` job: put a decision on record. It asks nobody."""

from collections.abc import Mapping

from loop.jobs.state import Steps, expect_same
from loop.records.calls import Usage
from loop.records.choice import Choice, ChoiceInputs
from loop.records.result import JobResult, Outcome


class ChooseJob:
    def __init__(self, inputs: ChoiceInputs) -> None:
        self.inputs = inputs

    def steps(self) -> Steps[Outcome]:
        yield from ()
        return "passed"

    def failure(self) -> str:
        raise AssertionError("A choice cannot fail.")

    def result(self, common: JobResult, _spent: Mapping[int, Usage]) -> Choice:
        return Choice(**dict(common), **dict(self.inputs))

    def verify(self, logged: Choice, expected: Choice) -> str:
        made = {"task", "lesson"}
        expect_same(logged.model_dump(exclude=made), expected.model_dump(exclude=made), ("result",))
        return "who chose, and why"
