"""Workers as actors of a Ray cluster."""

import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any
from urllib.parse import urlsplit

import ray
from ray import exceptions
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from loop.batch.workers.worker import Setup, Worker
from loop.errors import InputError
from loop.records.text import quoted

_TOKEN_ERRORS = getattr(exceptions, "AuthenticationError", ())  # Older releases have no tokens.


class Cluster:
    """The machines that offer CPUs, as a host."""

    advice = (
        "Install this release of PlanLoop, with its [ray] extra, on every machine of the cluster, "
        "and check that they are up."
    )

    def machines(self) -> dict[str, int]:
        nodes = [node for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
        cpus = {node["NodeID"]: node["Resources"].get("CPU") for node in nodes}
        return {name: max(1, int(count)) for name, count in cpus.items() if count}

    def start(self, machine: str, setup: Setup) -> "Actor":
        return Actor(machine, setup)


class Actor:
    """A worker on Ray."""

    linger = 0.025

    def __init__(self, machine: str, setup: Setup) -> None:
        there = NodeAffinitySchedulingStrategy(machine, soft=False)
        worker: Any = ray.remote(Worker)
        options = {"num_cpus": 0, "enable_task_events": False}
        self._actor = worker.options(scheduling_strategy=there, **options).remote(setup)

    async def call(self, method: str, *arguments: object) -> Any:
        """A call that fails may or may not have run, so its worker counts as lost."""
        try:
            return await getattr(self._actor, method).remote(*arguments)
        except exceptions.RayError as error:
            raise ConnectionError from error

    def kill(self) -> None:
        if ray.is_initialized():  # Or Ray would start a cluster of its own.
            ray.kill(self._actor)


@contextmanager
def joined(address: str) -> Iterator[Cluster]:
    """Be connected to a cluster. Ray prints its warnings to stdout, which is kept for results."""
    with redirect_stdout(sys.stderr):
        try:
            _connect(address)
            if not (cluster := Cluster()).machines():
                raise InputError("--ray: no machine of this cluster has CPUs. Add one.")
            yield cluster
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
    except (OSError, ValueError) as error:
        raise InputError(
            f"--ray: cannot join {quoted(address)} ({error}). Give the address that "
            "`ray start --head` printed, on a machine of that cluster."
        ) from error
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except _TOKEN_ERRORS as error:
        raise InputError(f"--ray: the cluster wants its token. Ray says: {error}") from error
    except (OSError, ValueError, RuntimeError, exceptions.RayError) as error:
        raise InputError(f"--ray: cannot join {quoted(address)}. Ray says: {error}") from error
