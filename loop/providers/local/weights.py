"""Get a GGUF file: from disk, from the hub, or by converting the hub's safetensors once.

A file gets its final name only when it is whole, so an interrupted step is simply done again.
"""

import json
import logging
import re
from functools import partial
from pathlib import Path

import httpx2
from filelock import FileLock
from huggingface_hub import cached_assets_path, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError
from tqdm import tqdm

from loop.errors import InputError, ModelError
from loop.providers.local.convert import SETTINGS, convert, is_convertible
from loop.records.text import one_line

DEFAULT = "HuggingFaceTB/SmolLM3-3B"

_WEIGHTS = "model.safetensors"
_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?<!\.gguf)(?:/(\w[\w./-]*\.gguf))?")
_log = logging.getLogger("loop")


def check_name(name: str) -> None:
    """Raise InputError unless the name is a GGUF file on disk or could be one on the hub."""
    path = Path(name).expanduser()
    if path.is_file():
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise InputError(f"{path}: is not a GGUF file. Name a model made for llama.cpp.")
    elif not _HUB_NAME.fullmatch(name):
        raise InputError(
            f"local:{name}: there is no such file. Use local:PATH.gguf, local:OWNER/REPO or "
            "local:OWNER/REPO/FILE.gguf."
        )


def fetch(name: str) -> Path:
    """The path of the model's GGUF file. Needs no network once that is on disk."""
    path = Path(name).expanduser()
    if path.is_file() or not (hub := _HUB_NAME.fullmatch(name)):
        return path
    repo, file = hub.groups()
    try:
        return _download(repo, file) if file else _converted(repo)
    except (OSError, ValueError, EntryNotFoundError, httpx2.HTTPError) as error:
        reason = one_line(str(error))[:300]
        raise ModelError(
            f"{name} could not be fetched: {reason} Check the name, the network and the free disk "
            "space, then run again; or name a file that you have, as local:PATH.gguf."
        ) from error


def _converted(repo: str) -> Path:
    target = cached_assets_path("planloop", repo) / "model-q4_0.gguf"
    with FileLock(target.with_suffix(".lock")):
        if target.is_file():
            return target
        folder = _download(repo, SETTINGS[0], quietly=True).parent
        for file in SETTINGS[1:]:
            _download(repo, file, quietly=True)
        if not is_convertible(folder):
            raise ValueError("Only SmolLM2 and SmolLM3 are converted; name a GGUF file of others.")
        shards = [_download(repo, file) for file in _shard_names(repo)]
        _log.warning("Converting %s for llama.cpp, once, into %s.", repo, target.parent)
        draft = target.with_suffix(".part")
        convert(folder, shards, draft, partial(tqdm, desc="Converting", unit="tensor"))
        return draft.replace(target)


def _shard_names(repo: str) -> list[str]:
    """A large checkpoint comes in several files, which an index lists."""
    try:
        index = _download(repo, f"{_WEIGHTS}.index.json", quietly=True)
    except EntryNotFoundError:
        return [_WEIGHTS]
    return sorted(set(json.loads(index.read_bytes())["weight_map"].values()))


def _download(repo: str, file: str, *, quietly: bool = False) -> Path:
    if isinstance(cached := try_to_load_from_cache(repo, file), str):
        return Path(cached)
    if not quietly:
        size = hf_hub_download(repo, file, dry_run=True).file_size or 0
        _log.warning(
            "Downloading %s of %s from Hugging Face, once: %.1f GB.", file, repo, size / 1e9
        )
    return Path(hf_hub_download(repo, file))
