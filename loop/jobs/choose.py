"""The `choose` job: put a decision on record. It asks nobody."""

from collections.abc import Mapping

from loop.jobs.state import Steps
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
