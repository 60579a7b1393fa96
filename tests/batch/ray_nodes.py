"""A real Ray cluster of two nodes that stays on loopback, and is ended by its process ids.

It runs as a process of its own, so that Ray sees only the environment given here.
"""

import json
import os
import secrets
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock
from urllib.parse import urlsplit

from ray.cluster_utils import Cluster

import psutil  # isort: skip  (Ray brings its own copy.)


@dataclass
class Nodes:
    address: str
    home: Path
    env: dict
    """What a process needs to join."""
    owner: subprocess.Popen
    raylets: list


@contextmanager
def two_nodes():
    # Not under pytest's folder, whose path is too long for Ray's sockets.
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        env = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(16),
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Or it finds its address by way of 8.8.8.8.
            "RAY_memory_monitor_refresh_ms": "0",
            "RAY_health_check_period_ms": "500",
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, __file__], env=env, cwd=home, **pipes) as owner:
            try:
                address, *raylets = json.loads(owner.stdout.readline())
                yield Nodes(address, Path(home), env, owner, raylets)
            finally:
                kill(owner.pid)


def workers(raylet):
    """The ids of PlanLoop's workers on one node."""
    found = []
    for process in _family(raylet):
        with suppress(psutil.Error):
            if "".join(process.cmdline()).startswith("ray::Worker"):
                found.append(process.pid)
    return found


def is_connected(pid, url):
    """Whether a process of the cluster has a connection to that address's port."""
    ends = (each.raddr for each in psutil.Process(pid).net_connections())
    return any(end and end.port == urlsplit(url).port for end in ends)


def kill(pid):
    """End a process of the cluster and all that it started."""
    for process in _family(pid):
        with suppress(psutil.Error):
            process.kill()


def _family(pid):
    with suppress(psutil.Error):
        top = psutil.Process(pid)
        return [top, *top.children(recursive=True)]
    return []


# With the dashboard and usage statistics both off, Ray still starts the dashboard's process, which
# asks the cloud metadata addresses and tells Ray's makers that statistics are off.
@mock.patch("ray._private.services.start_api_server", mock.Mock(return_value=("", None)))
def _serve():
    cluster = Cluster()
    nodes = [
        cluster.add_node(
            node_ip_address="127.0.0.1",
            include_dashboard=False,
            include_log_monitor=False,
            no_monitor=True,
            object_store_memory=80_000_000,
            resources={"TPU": 0},  # A TPU would be looked up at a metadata address.
        )
        for _ in range(2)
    ]
    raylets = [node.all_processes["raylet"][0].process.pid for node in nodes]
    print(json.dumps([cluster.address, *raylets]), flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    _serve()
