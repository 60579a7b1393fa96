"""The models that one `PlanLoop` uses: which to take for a run, opened once and then shared."""

import os
import threading
from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit
from weakref import ref

from loop.errors import InputError, needs_extra
from loop.providers.anthropic import Anthropic
from loop.providers.clients import provider_of
from loop.providers.failures import Pause
from loop.providers.openai import OpenAI
from loop.providers.prices import cost
from loop.providers.service import Service
from loop.providers.settings import Settings
from loop.records.budget import Budget
from loop.records.calls import (
    LOCAL,
    NO_MODEL,
    OWN,
    Model,
    ModelConfig,
    Strategy,
    Usage,
    split_model,
)
from loop.records.text import quoted

PROVIDERS: dict[str, type[Service]] = {"anthropic": Anthropic, "openai": OpenAI}
"""Hosted providers. A new one is a `Service` in a file of its own, and a line here."""


class ModelRegistry:
    """No SDK is imported until a call is made."""

    def __init__(
        self, model: str | Model | None, settings: Settings, client: object = None
    ) -> None:
        self._own = None if isinstance(model, str) else model
        if self._own is not None and not callable(getattr(self._own, "complete", None)):
            raise InputError(
                "model: give a name such as 'local', or an object with complete(call)."
            )
        self.given = _normal(model) if isinstance(model, str) else None
        if self._own is not None:
            self.given = f"{OWN}:{type(model).__name__}"
        self.settings, self.client = settings, client
        if client is not None:
            self._check_client()
        self.on_wait: Callable[[str, float], None] | None = None
        """Told the model and the seconds, in any thread, when a rate limit makes its calls wait."""
        self._pauses: dict[str, Pause] = {}
        self._open: dict[tuple[str, int | None], Service] = {}
        self._lock = threading.Lock()

    def name(self, requested: str | None) -> str:
        """The model given to `PlanLoop`, or else the request's, the environment's, or local."""
        return self.given or _normal(requested or os.environ.get("PLANLOOP_MODEL") or LOCAL)

    def strategy(self, name: str) -> Strategy:
        """The strategy that suits a model."""
        return "steps" if split_model(name)[0] == LOCAL else "batch"

    def config(self, name: str, budget: Budget) -> ModelConfig:
        """What the log says of a model. Refuses a limit on money that could not be kept."""
        # A deployment's replies name its model, and OpenRouter's give their cost.
        told = self.client or urlsplit(self.settings.base_url or "").hostname == "openrouter.ai"
        hosted = split_model(name)[0] in PROVIDERS and not told
        if budget.usd is not None and hosted and cost(name, Usage(input_tokens=1), budget) is None:
            raise InputError(
                f"budget, usd: the price of {name} is unknown. Add input_price and output_price, "
                "in dollars per million tokens, or limit tokens instead."
            )
        return ModelConfig(
            model=name,
            own_address=self._own_address and name != NO_MODEL,
            max_tokens=self.settings.max_tokens,
            options=list(self.settings.options),
            budget=budget,
        )

    def config_to_resume(self, before: ModelConfig, budget: Budget | None) -> ModelConfig:
        """As before, but for what is given now. A log has no address, and names no code."""
        if not self.given and before.provider == OWN:
            raise InputError(
                f"This run used {before.model}. Resume it with PlanLoop(model=...), or add --model."
            )
        same = self.given in (None, before.model)
        if same and before.own_address and not self._own_address:
            raise InputError(
                "This run used --base-url or client=, which is never logged. Give it again."
            )
        changed = budget.model_dump(exclude_unset=True) if budget else {}
        config = self.config(
            self.given or _normal(before.model), before.budget.model_copy(update=changed)
        )
        return config.model_copy(update={"max_tokens": config.max_tokens or before.max_tokens})

    def open(self, config: ModelConfig) -> Model:
        """The model to call. Raises InputError if its key, file or extra is missing."""
        if self._own is not None:
            return self._own
        with self._lock:
            if (key := (config.model, config.max_tokens)) not in self._open:
                settings = self.settings.model_copy(update={"max_tokens": config.max_tokens})
                self._open[key] = _adapter(config.model, settings, self.client)
                self._open[key].pause = self._pause(config.model)
            return self._open[key]

    def wait(self, name: str, seconds: float) -> None:
        """Hold back all calls to a model, for a rate limit that another process has met."""
        self._pause(name).extend(seconds)

    def close(self) -> None:
        with self._lock:
            opened, self._open = self._open, {}
        for model in opened.values():
            model.close()

    @property
    def _own_address(self) -> bool:
        return bool(self.settings.base_url) or self.client is not None

    def _pause(self, name: str) -> Pause:
        return self._pauses.setdefault(name, Pause(partial(_tell_of_wait, ref(self), name)))

    def _check_client(self) -> None:
        provider_of(self.client)
        if self.settings.base_url or self.settings.api_key:
            raise InputError("client: it has its own address and key. Drop base_url and api_key.")
        if self.given:
            _check_pairing(self.given, self.client)


def _tell_of_wait(registry: ref[ModelRegistry], name: str, seconds: float) -> None:
    """The reference is weak, so that a registry that is dropped ends its threads at once."""
    if (models := registry()) and models.on_wait:
        models.on_wait(name, seconds)


def _check_pairing(model: str, client: object) -> None:
    if (provider := provider_of(client)) != split_model(model)[0]:
        raise InputError(
            f"client: it is of the {provider} package, so the model must be {provider}:NAME, "
            f"not {quoted(model)}."
        )


def _normal(model: str) -> str:
    provider, name = split_model(model)
    if provider == LOCAL or (provider in PROVIDERS if name else provider == NO_MODEL):
        return f"{provider}:{name}" if name else provider
    raise InputError(
        f"model: {quoted(model)} is not known. Use {LOCAL}, {NO_MODEL}, "
        f"{':NAME or '.join(PROVIDERS)}:NAME; for Ollama or another server, "
        "openai:NAME with --base-url."
    )


def _adapter(model: str, settings: Settings, client: object) -> Service:
    provider, name = split_model(model)
    if client is not None:
        _check_pairing(model, client)
    if provider != LOCAL:
        return PROVIDERS[provider](name, settings, client)
    if settings.base_url:
        raise InputError("--base-url needs the server's model too. Add --model openai:NAME.")
    with needs_extra("local"):
        from loop.providers.local.server import Local
    return Local(name, settings)
