"""The inputs and the result of each kind of job, by the name that a log's first event gives."""

from typing import Annotated, Any, Literal

from pydantic import Discriminator, Tag, TypeAdapter

from loop.records.choice import Choice, ChoiceInputs
from loop.records.draft import Draft, DraftInputs
from loop.records.inputs import CheckInputs, PlanInputs
from loop.records.result import Result

Kind = Literal["plan", "check", "choose", "draft"]
AnyInputs = CheckInputs | PlanInputs | ChoiceInputs | DraftInputs
INPUTS: dict[Kind, type[AnyInputs]] = {
    "plan": PlanInputs,
    "check": CheckInputs,
    "choose": ChoiceInputs,
    "draft": DraftInputs,
}


def _kind(result: Any) -> Any:
    """Format 1 had one kind of result, and did not name it."""
    return result.get("job", "plan") if isinstance(result, dict) else getattr(result, "job", None)


AnyResult = Annotated[
    Annotated[Result, Tag("plan")]
    | Annotated[Choice, Tag("choose")]
    | Annotated[Draft, Tag("draft")],
    Discriminator(_kind),
]
RESULT_TYPE = TypeAdapter[AnyResult](AnyResult, config={"defer_build": True})
