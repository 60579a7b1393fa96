"""The models that one `PlanLoop` uses: which to take for a run, opened once and then shared."""

import os
import threading

from loop.errors import InputError, needs_extra
from loop.models.anthropic import Anthropic
from loop.models.openai import OpenAI
from loop.models.prices import cost
from loop.models.service import Service
from loop.models.settings import Settings
from loop.records.budget import Budget
from loop.records.calls import Model, Setup, Strategy, Usage
from loop.records.text import quoted

_LOCAL = "local"
_OWN = "python"
_HOSTED: dict[str, type[Service]] = {"anthropic": Anthropic, "openai": OpenAI}


class Roster:
    """No SDK is imported until a call is made."""

    def __init__(self, model: str | Model | None, settings: Settings) -> None:
        self._own = None if isinstance(model, str) else model
        if self._own is not None and not callable(getattr(self._own, "complete", None)):
            raise InputError(
                "model: give a name such as 'local', or an object with complete(call)."
            )
        self._given = _normal(model) if isinstance(model, str) else None
        if self._own is not None:
            self._given = f"{_OWN}:{type(model).__name__}"
        self._settings = settings
        self._open: dict[tuple[str, int | None], Service] = {}
        self._lock = threading.Lock()

    def name(self, requested: str | None) -> str:
        """The model given to `PlanLoop`, or else the request's, the environment's, or local."""
        return self._given or _normal(requested or os.environ.get("PLANLOOP_MODEL") or _LOCAL)

    def strategy(self, name: str) -> Strategy:
        """The strategy that suits a model."""
        return "steps" if name.partition(":")[0] == _LOCAL else "batch"

    def setup(self, name: str, budget: Budget) -> Setup:
        """What the log says of a model. Refuses a limit on money that could not be kept."""
        hosted = name.partition(":")[0] in _HOSTED
        if budget.usd is not None and hosted and cost(name, Usage(input_tokens=1), budget) is None:
            raise InputError(
                f"budget, usd: the price of {name} is unknown. Add input_price and output_price, "
                "in dollars per million tokens, or limit tokens instead."
            )
        return Setup(
            model=name,
            own_address=bool(self._settings.base_url),
            max_tokens=self._settings.max_tokens,
            options=list(self._settings.options),
            budget=budget,
        )

    def setup_to_resume(self, before: Setup, budget: Budget | None) -> Setup:
        """As before, but for what is given now. A log has no address, and names no code."""
        if not self._given and before.model.startswith(f"{_OWN}:"):
            raise InputError(
                f"This run used {before.model}. Resume it with PlanLoop(model=...), or add --model."
            )
        same = self._given in (None, before.model)
        if same and before.own_address and not self._settings.base_url:
            raise InputError("This run used --base-url, which is never logged. Give it again.")
        changed = budget.model_dump(exclude_unset=True) if budget else {}
        setup = self.setup(
            self._given or _normal(before.model), before.budget.model_copy(update=changed)
        )
        return setup.model_copy(update={"max_tokens": setup.max_tokens or before.max_tokens})

    def open(self, setup: Setup) -> Model:
        """The model to call. Raises InputError if its key, file or extra is missing."""
        if self._own is not None:
            return self._own
        with self._lock:
            if (key := (setup.model, setup.max_tokens)) not in self._open:
                settings = self._settings.model_copy(update={"max_tokens": setup.max_tokens})
                self._open[key] = _adapter(setup.model, settings)
            return self._open[key]

    def close(self) -> None:
        with self._lock:
            opened, self._open = self._open, {}
        for model in opened.values():
            model.close()


def _normal(model: str) -> str:
    provider, _, name = (part.strip() for part in model.partition(":"))
    provider = provider.lower()
    if provider == _LOCAL or (provider in _HOSTED and name):
        return f"{provider}:{name}" if name else provider
    raise InputError(
        f"model: {quoted(model)} is not known. Use local, anthropic:NAME or openai:NAME; "
        "for Ollama or another server, openai:NAME with --base-url."
    )


def _adapter(model: str, settings: Settings) -> Service:
    provider, _, name = model.partition(":")
    if provider != _LOCAL:
        return _HOSTED[provider](name, settings)
    if settings.base_url:
        raise InputError("--base-url needs the server's model too. Add --model openai:NAME.")
    with needs_extra("local"):
        from loop.models.local.server import Local
    return Local(name, settings)
