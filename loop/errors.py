"""Every exception that PlanLoop raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # Importing an exception should not cost pydantic.
    from loop.records.result import Result


class PlanLoopError(Exception):
    """The base of all PlanLoop errors. Its text is written for the user."""


class InputError(PlanLoopError):
    """A file, argument or setting is wrong. The text names the place and the fix."""


class RunError(PlanLoopError):
    """A run ended without passing. `result` holds its best batch, usage and log folder."""

    result: "Result[Any]"


class AttemptsExhausted(RunError):
    """Every attempt was used and too few plans passed."""


class ModelError(RunError):
    """The model's service failed, after any retries."""

    _pointless = False


class BudgetExceeded(RunError):
    """A limit on tokens, money or time was reached before the next call."""


@contextmanager
def as_model_error() -> Iterator[None]:
    """Turn whatever a model raises into a ModelError."""
    try:
        yield
    except PlanLoopError:
        raise
    except Exception as error:
        raise ModelError(f"The model raised {kind_of(error)}; see its cause.") from error


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"This needs the [{extra}] extra ({error.name} is missing). "
            f'In a clone of PlanLoop, run: pip install ".[{extra}]"'
        ) from error


def kind_of(error: BaseException) -> str:
    """All that may be logged of someone else's exception, whose text may hold a key."""
    return type(error).__name__
