"""Make a caller's arguments safe to hand to the library, which reads most strings as paths."""

from typing import Annotated, Any, ClassVar, NoReturn

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic.json_schema import SkipJsonSchema

from loop.errors import InputError
from loop.readers.builtin import Setting, builtins
from loop.readers.files import document, parse
from loop.readers.request import Request
from loop.records.plan import Plan
from loop.records.request import Source
from loop.records.text import quoted, suggestion
from loop.runs.references import named_run, plans_of, split_reference
from loop.runs.store import EVENTS, RESULT, Run, Runs


def _refused(reason: str) -> BeforeValidator:
    def refuse(_: object) -> NoReturn:
        raise ValueError(reason)

    return BeforeValidator(refuse)


def _built_in(kind: Setting) -> AfterValidator:
    def check(name: str) -> str:
        if name.lower() not in (known := builtins(kind)):
            raise ValueError(
                f"{quoted(name)} is no built-in {kind}, and the server reads no file for a caller. "
                + suggestion(name, known)
            )
        return name.lower()

    return AfterValidator(check)


def _choices(kind: Setting) -> Any:
    return Field(json_schema_extra={"enum": [*builtins(kind)]})


PolicyName = Annotated[str, _built_in("policy"), _choices("policy")]
VocabularyName = Annotated[str, _built_in("vocabulary"), _choices("vocabulary")]


class InlineSource(Source):
    """A text that capabilities quote."""

    path: Annotated[
        SkipJsonSchema[None], _refused("the server reads no file for a caller. Send it as `text`.")
    ] = None


class InlineRequest(Request):
    """What to plan, and who can take part.

    `plans` is how many to return. `require` and `exclude` hold ids of participants or
    capabilities. `differ_from` holds plans, or "RUN" or "RUN:N" for those of an earlier run.
    `details` is a JSON Schema for extra fields in each plan.
    """

    reads_files: ClassVar[bool] = False

    sources: list[InlineSource] = []  # type: ignore[assignment]
    tables: SkipJsonSchema[
        Annotated[list[Any], _refused("the server reads no file for a caller. Send `facts`.")]
    ] = Field([], exclude=True)
    model: Annotated[
        SkipJsonSchema[None], _refused("is chosen by the server's operator. Leave it out.")
    ] = None
    policy: PolicyName | None = None
    vocabulary: VocabularyName | None = None


# Callers are shown the record's schema, but it is parsed in the tool, off the event loop.
RequestData = Annotated[
    dict[str, Any], BeforeValidator(lambda data: data, json_schema_input_type=InlineRequest)
]
PlanData = Annotated[
    dict[str, Any], BeforeValidator(lambda data: data, json_schema_input_type=Plan)
]


def request_from(data: dict[str, Any], runs: Runs) -> Request:
    """A request that names no file and no model, with its earlier plans written out."""
    request = parse(InlineRequest, document(data, "request"))
    earlier = [
        plan
        for item in request.differ_from
        for plan in (plans_named(item, runs) if isinstance(item, str) else [item])
    ]
    return Request.model_construct(**{**dict(request), "differ_from": earlier})


def plans_named(reference: str, runs: Runs) -> list[Plan]:
    """The plans meant by `RUN` or `RUN:N`."""
    name, number = split_reference(reference)
    return plans_of(run_named(name, runs), number)


def run_named(name: str, runs: Runs) -> Run:
    """The run meant by the start of an id, or `last`. The name is never made into a path."""
    if not (run := named_run(name, runs)):
        raise InputError(
            f"No run matches {quoted(name, 200)}. Give a run_id from generate_plans, or its start; "
            "the server reads no path for a caller."
        )
    inside = run.path.parent.resolve()
    if not all((run.path / file).resolve().is_relative_to(inside) for file in (EVENTS, RESULT)):
        raise InputError(f"Run {run.name} links to outside the runs folder. Copy it in instead.")
    return run
