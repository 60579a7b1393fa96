"""Really different, grounded options from a language model, with proof.

What is listed here is public, as are `loop.testing`, `loop.scan`, `loop.board` and `loop.lessons`.
Names are imported on first use, so that a program pays only for what it touches.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from loop.audit.replay import replay
    from loop.engine.judging import evaluate_batch, structural_tokens
    from loop.engine.planner import PlanLoop
    from loop.errors import AttemptsExhausted, BudgetExceeded, InputError, ModelError, PlanLoopError
    from loop.records.budget import Budget
    from loop.records.calls import Call, Reply, Usage
    from loop.records.markers import jaccard_distance
    from loop.records.plan import Plan
    from loop.records.policy import Policy
    from loop.records.request import Request
    from loop.records.result import Result
    from loop.records.verdict import Finding, Verdict
    from loop.records.vocabulary import Vocabulary

__all__ = [
    "AttemptsExhausted",
    "Budget",
    "BudgetExceeded",
    "Call",
    "Finding",
    "InputError",
    "ModelError",
    "Plan",
    "PlanLoop",
    "PlanLoopError",
    "Policy",
    "Reply",
    "Request",
    "Result",
    "Usage",
    "Verdict",
    "Vocabulary",
    "evaluate_batch",
    "jaccard_distance",
    "replay",
    "structural_tokens",
]

# Searched in this order, which is that of their cost.
_HOMES = (
    "errors",
    *(f"records.{name}" for name in ("markers", "verdict", "calls", "policy", "request", "result")),
    "engine.judging",
    "audit.replay",
    "engine.planner",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'loop' has no attribute {name!r}")
        modules = (import_module(f"loop.{home}") for home in _HOMES)
        return next(getattr(module, name) for module in modules if hasattr(module, name))

    def __dir__() -> list[str]:
        return __all__
