"""Model calls on a Ray cluster, with one worker on each machine.

Only calls and replies travel. The loop and its log stay with the caller, so no disk is shared, and
a worker that dies takes with it nothing but the calls that it had not yet answered.
"""

import logging
import os
import socket
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import ray
from ray.exceptions import RayError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from loop.errors import InputError, ModelError, PlanLoopError, as_model_error, kind_of
from loop.models.keys import find_key
from loop.models.registry import ModelRegistry
from loop.models.service import Service
from loop.models.settings import Settings
from loop.records.calls import Call, ModelConfig, Reply
from loop.records.text import quoted

TRIES = 3
"""Workers that one call may lose before its run stops."""

_log = logging.getLogger("loop")


class Worker:
    """Opens each model once. Errors are returned, as Ray would add a traceback to their text."""

    def __init__(self) -> None:
        self._models: dict[str, ModelRegistry] = {}

    async def ask(
        self, config: ModelConfig, settings: Settings, call: Call | None
    ) -> Reply | PlanLoopError | None:
        """The reply to a call. With no call, only whether the model can be opened."""
        try:
            with as_model_error():
                models = self._models.setdefault(config.model, ModelRegistry(None, settings))
                model = models.open(config)
                assert isinstance(model, Service)
                return await model.acomplete(call) if call else None
        except PlanLoopError as error:
            return error


class Cluster:
    """The workers of one batch. They end with it, also if it is killed."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._workers: dict[str, Any] = {}
        self._busy: Counter[str] = Counter()
        self._opened: set[str] = set()
        self._hire()
        if not self._workers:
            raise InputError("--ray: no machine of this cluster has CPUs. Add one.")

    @property
    def size(self) -> int:
        return len(self._workers)

    def open(self, config: ModelConfig) -> "Remote":
        """A model for one run. Raises InputError if a machine lacks its key, file or extra."""
        settings = _with_key(self._settings, config)
        if config.model not in self._opened:
            try:
                workers = list(self._workers.values())
                asked = [worker.ask.remote(config, settings, None) for worker in workers]
                problem = next(filter(None, ray.get(asked)), None)
            except RayError as error:
                raise InputError(
                    f"A Ray worker did not start ({kind_of(error)}). Install this release "
                    "of PlanLoop, with its [ray] extra, on every machine of the cluster."
                ) from error
            if problem:
                raise InputError(f"On a Ray worker: {problem}")
            self._opened.add(config.model)
        return Remote(self, config, settings)

    async def ask(self, model: "Remote", call: Call) -> Reply:
        """Ask the least busy worker, and another if that one dies."""
        lost: list[str] = []
        while self._workers and len(lost) < TRIES:
            node = model.node = choose({n: self._busy[n] for n in self._workers}, lost, model.node)
            worker = self._workers[node]
            self._busy[node] += 1
            try:
                answer: Reply | PlanLoopError = await worker.ask.remote(
                    model.config, model.settings, call
                )
            except RayError:
                lost.append(node)
                self._replace(node, worker)
                continue
            finally:
                self._busy[node] -= 1
            if isinstance(answer, PlanLoopError):
                raise answer
            return answer
        raise ModelError("Ray's workers died during this call. Check the cluster and its memory.")

    def _replace(self, node: str, worker: Any) -> None:
        if self._workers.get(node) is worker:
            _log.warning("A Ray worker was lost. Its open calls are asked again.")
            del self._workers[node]
            self._hire()

    def _hire(self) -> None:
        """Start a worker on each live machine that offers CPUs and has none."""
        for node in ray.nodes():  # type: ignore[no-untyped-call]
            name = node["NodeID"]
            if node["Alive"] and node["Resources"].get("CPU") and name not in self._workers:
                there = NodeAffinitySchedulingStrategy(name, soft=False)
                actor: Any = ray.remote(Worker)
                self._workers[name] = actor.options(num_cpus=0, scheduling_strategy=there).remote()


@dataclass
class Remote:
    """One run's way to a model on the cluster."""

    cluster: Cluster
    config: ModelConfig
    settings: Settings
    node: str | None = None

    async def acomplete(self, call: Call) -> Reply:
        return await self.cluster.ask(self, call)


def choose(busy: dict[str, int], lost: list[str], last: str | None) -> str:
    """The node for a call: the least busy of those on which it was never, or longest ago, lost.

    Ray lists a dead machine as alive for some seconds, when it also looks the least busy. A tie
    goes to the run's last node, whose embedded model has its prompt cached.
    """
    lost_at = {node: at for at, node in enumerate(lost)}
    return min(busy, key=lambda node: (lost_at.get(node, -1), busy[node], node != last))


@contextmanager
def joined(address: str) -> Iterator[None]:
    """Be connected to a cluster. Ray prints its warnings to stdout, which is kept for results."""
    with redirect_stdout(sys.stderr):
        try:
            _connect(address)
            yield
        finally:
            ray.shutdown()


def _connect(address: str) -> None:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        if address != "auto":  # Ray itself would knock at a wrong address for minutes.
            where = urlsplit(f"//{address.removeprefix('ray://')}")
            if not (where.hostname and where.port):
                raise ValueError("it should be HOST:PORT")
            socket.create_connection((where.hostname, where.port), timeout=10).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError, RayError) as error:
        raise InputError(
            f"--ray: cannot join {quoted(address)} ({quoted(error, 200)[1:-1]}). Give the address "
            "that `ray start --head` printed, on a machine of that cluster."
        ) from error


def _with_key(settings: Settings, config: ModelConfig) -> Settings:
    """The caller's key for this model alone. If it has none, a worker looks for its own."""
    provider = config.provider
    key = settings.api_key if provider == "local" else find_key(provider, settings)
    return settings.model_copy(update={"api_key": key})
