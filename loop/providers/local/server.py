"""Run llama.cpp's server in this process, and talk to it as to any compatible server."""

import logging
import os
import secrets
import sys
from dataclasses import replace
from typing import Any

import xllamacpp

from loop.errors import ModelError
from loop.providers.exchange import Json
from loop.providers.forms import Form
from loop.providers.local.weights import DEFAULT, check_name, fetch
from loop.providers.openai import OpenAI
from loop.providers.portable import Schema
from loop.providers.settings import Settings
from loop.records.calls import Call, Message, Reply, Usage

CONTEXT = 8192
MAX_TOKENS = 3000
WRITING_TEMPERATURE = 0.3


class Local(OpenAI):
    """Downloads and loads its weights at the first call."""

    side_by_side = 1

    def __init__(self, name: str, settings: Settings) -> None:
        check_name(name or DEFAULT)
        own = {
            "api_key": secrets.token_hex(16),  # Other users of this machine can reach the port.
            "base_url": "http://127.0.0.1",
            "max_tokens": settings.max_tokens or MAX_TOKENS,
        }
        super().__init__(name or DEFAULT, settings.model_copy(update=own))
        self._server: Any = None

    def connect(self, **own: Any) -> Any:
        self._server = self._server or self._load()
        return super().connect(base_url=f"{self._server.listening_address}/v1")

    def schema_for(self, call: Call) -> Schema:
        """llama.cpp enforces patterns and bounds too, and a small model needs them."""
        return call.schema

    def body(self, call: Call, form: Form) -> Json:
        # The tokenizer would take `<|im_end|>` in a user's text for the end of the message.
        messages = [
            Message(role=m["role"], content=m["content"].replace("<|", "< |"))
            for m in call.messages
        ]
        # To choose or to judge, the likeliest answer is the best.
        sampling = {"temperature": WRITING_TEMPERATURE if call.purpose == "write" else 0}
        return sampling | super().body(replace(call, messages=messages), form)

    def reply(self, data: Json) -> Reply:
        return replace(super().reply(data), model=os.path.basename(self.name))

    def usage(self, data: Json) -> Usage:
        return super().usage(data).model_copy(update={"cost": 0.0})

    def close(self) -> None:
        super().close()
        self._server = None

    def _load(self) -> Any:
        path = fetch(self.name)
        logging.getLogger("loop").info("Loading %s.", os.path.basename(self.name))
        params = xllamacpp.CommonParams()
        params.model.path = str(path)
        params.n_ctx = CONTEXT
        # One slot, so that each small question reuses the cached prompt of the one before.
        params.n_parallel = 1
        params.cache_ram_mib = 0
        # llama.cpp rearranges the weights for the CPU, so a mapped file would be in memory twice.
        params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
        params.api_keys = [self.key]
        params.verbosity = -1
        params.warmup = params.ui = False
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        if cores <= 4:  # llama.cpp counts physical cores, which leaves half of a small VM idle.
            params.cpuparams.n_threads = params.cpuparams_batch.n_threads = cores
        try:
            return xllamacpp.Server(params)
        except RuntimeError as error:
            raise ModelError(
                f"{path}: llama.cpp cannot load it ({error}). Check that memory is free, or "
                "delete the file and fetch it again."
            ) from error
