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
from loop.records.calls import Model, ModelConfig, Strategy, Usage, split_model
from loop.records.text import quoted

_LOCAL = "local"
_OWN = "python"
PROVIDERS: dict[str, type[Service]] = {"anthropic": Anthropic, "openai": OpenAI}
"""Hosted providers. A new one is a `Service` in a file of its own, and a line here."""


class ModelRegistry:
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
        self.settings = settings
        self._open: dict[tuple[str, int | None], Service] = {}
        self._lock = threading.Lock()

    def name(self, requested: str | None) -> str:
        """The model given to `PlanLoop`, or else the request's, the environment's, or local."""
        return self._given or _normal(requested or os.environ.get("PLANLOOP_MODEL") or _LOCAL)

    def strategy(self, name: str) -> Strategy:
        """The strategy that suits a model."""
        return "steps" if split_model(name)[0] == _LOCAL else "batch"

    def config(self, name: str, budget: Budget) -> ModelConfig:
        """What the log says of a model. Refuses a limit on money that could not be kept."""
        hosted = split_model(name)[0] in PROVIDERS
        if budget.usd is not None and hosted and cost(name, Usage(input_tokens=1), budget) is None:
            raise InputError(
                f"budget, usd: the price of {name} is unknown. Add input_price and output_price, "
                "in dollars per million tokens, or limit tokens instead."
            )
        return ModelConfig(
            model=name,
            own_address=bool(self.settings.base_url),
            max_tokens=self.settings.max_tokens,
            options=list(self.settings.options),
            budget=budget,
        )

    def config_to_resume(self, before: ModelConfig, budget: Budget | None) -> ModelConfig:
        """As before, but for what is given now. A log has no address, and names no code."""
        if not self._given and before.provider == _OWN:
            raise InputError(
                f"This run used {before.model}. Resume it with PlanLoop(model=...), or add --model."
            )
        same = self._given in (None, before.model)
        if same and before.own_address and not self.settings.base_url:
            raise InputError("This run used --base-url, which is never logged. Give it again.")
        changed = budget.model_dump(exclude_unset=True) if budget else {}
        config = self.config(
            self._given or _normal(before.model), before.budget.model_copy(update=changed)
        )
        return config.model_copy(update={"max_tokens": config.max_tokens or before.max_tokens})

    def open(self, config: ModelConfig) -> Model:
        """The model to call. Raises InputError if its key, file or extra is missing."""
        if self._own is not None:
            return self._own
        with self._lock:
            if (key := (config.model, config.max_tokens)) not in self._open:
                settings = self.settings.model_copy(update={"max_tokens": config.max_tokens})
                self._open[key] = _adapter(config.model, settings)
            return self._open[key]

    def close(self) -> None:
        with self._lock:
            opened, self._open = self._open, {}
        for model in opened.values():
            model.close()


def _normal(model: str) -> str:
    provider, name = split_model(model)
    if provider == _LOCAL or (provider in PROVIDERS and name):
        return f"{provider}:{name}" if name else provider
    raise InputError(
        f"model: {quoted(model)} is not known. Use local, anthropic:NAME or openai:NAME; "
        "for Ollama or another server, openai:NAME with --base-url."
    )


def _adapter(model: str, settings: Settings) -> Service:
    provider, name = split_model(model)
    if provider != _LOCAL:
        return PROVIDERS[provider](name, settings)
    if settings.base_url:
        raise InputError("--base-url needs the server's model too. Add --model openai:NAME.")
    with needs_extra("local"):
        from loop.models.local.server import Local
    return Local(name, settings)
