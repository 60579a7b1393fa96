"""Really different, grounded options from a language model, with proof.

What is listed here is public, as are `loop.events`, `.testing`, `.scan`, `.board` and `.lessons`.
Names are imported on first use, so that a program pays only for what it touches.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from loop.batch.comparing import compare
    from loop.errors import (
        AttemptsExhausted,
        BudgetExceeded,
        InputError,
        ModelError,
        PlanLoopError,
        RunError,
    )
    from loop.readers.request import Request
    from loop.records.budget import Budget
    from loop.records.calls import Call, Model, Reply, Usage
    from loop.records.choice import Choice
    from loop.records.comparison import Comparison
    from loop.records.draft import Draft
    from loop.records.markers import jaccard_distance
    from loop.records.options import Option, Options
    from loop.records.plan import Plan
    from loop.records.policy import Policy
    from loop.records.result import Result
    from loop.records.verdict import Finding, Verdict
    from loop.records.vocabulary import Vocabulary
    from loop.records.why import Why
    from loop.report.export import export
    from loop.runs.copying import Copy, copy
    from loop.runtime.choosing import choose
    from loop.runtime.erasing import Erasure, erase
    from loop.runtime.evaluate import evaluate_batch, structural_tokens
    from loop.runtime.options import options
    from loop.runtime.planner import PlanLoop, update
    from loop.runtime.why import why
    from loop.verify.replay import Replay, replay

__all__ = [
    "AttemptsExhausted",
    "Budget",
    "BudgetExceeded",
    "Call",
    "Choice",
    "Comparison",
    "Copy",
    "Draft",
    "Erasure",
    "Finding",
    "InputError",
    "Model",
    "ModelError",
    "Option",
    "Options",
    "Plan",
    "PlanLoop",
    "PlanLoopError",
    "Policy",
    "Replay",
    "Reply",
    "Request",
    "Result",
    "RunError",
    "Usage",
    "Verdict",
    "Vocabulary",
    "Why",
    "choose",
    "compare",
    "copy",
    "erase",
    "evaluate_batch",
    "export",
    "jaccard_distance",
    "options",
    "replay",
    "structural_tokens",
    "update",
    "why",
]

_HOMES = {
    "batch.comparing": ("compare",),
    "report.export": ("export",),
    "verify.replay": ("Replay", "replay"),
    "errors": (
        *("AttemptsExhausted", "BudgetExceeded", "InputError", "ModelError"),
        *("PlanLoopError", "RunError"),
    ),
    "readers.request": ("Request",),
    "records.budget": ("Budget",),
    "records.calls": ("Call", "Model", "Reply", "Usage"),
    "records.choice": ("Choice",),
    "records.comparison": ("Comparison",),
    "records.draft": ("Draft",),
    "records.markers": ("jaccard_distance",),
    "records.options": ("Option", "Options"),
    "records.plan": ("Plan",),
    "records.policy": ("Policy",),
    "records.result": ("Result",),
    "records.verdict": ("Finding", "Verdict"),
    "records.vocabulary": ("Vocabulary",),
    "records.why": ("Why",),
    "runs.copying": ("Copy", "copy"),
    "runtime.choosing": ("choose",),
    "runtime.erasing": ("Erasure", "erase"),
    "runtime.evaluate": ("evaluate_batch", "structural_tokens"),
    "runtime.options": ("options",),
    "runtime.planner": ("PlanLoop", "update"),
    "runtime.why": ("why",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"loop.{home}"), name)
        raise AttributeError(f"module 'loop' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
