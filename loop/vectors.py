"""Sentence embeddings from all-MiniLM-L6-v2 on onnxruntime. Needs the [embed] extra."""

import logging
import threading
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any

from loop.errors import PlanLoopError, needs_extra
from loop.records.text import quoted, well_formed

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384

_MAX_TOKENS = 256
_TOKENS_A_BATCH = 1024
_loading = threading.Lock()


def load_model() -> None:
    """Get the model ready, or raise the error that `embed` would."""
    embed([])


def embed(texts: Sequence[str]) -> "NDArray[np.float32]":
    """One unit-length row for each text, of which the first 256 tokens count. Thread-safe."""
    with needs_extra("embed"), _loading:
        import numpy as np

        tokenizer, session = _model()
    tokens = [each.ids for each in tokenizer.encode_batch([well_formed(text) for text in texts])]
    vectors = np.empty((len(tokens), DIMENSIONS), np.float32)
    for rows in _batches([len(ids) for ids in tokens]):
        ids = np.array([tokens[row] for row in rows], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        pooled = session.run(None, inputs)[0].mean(axis=1)
        vectors[rows] = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
    return vectors


def _batches(lengths: list[int]) -> list[list[int]]:
    """Rows in groups of one length, so that no time goes on padding."""
    batches = []
    by_length = sorted(range(len(lengths)), key=lengths.__getitem__)
    for length, group in groupby(by_length, lengths.__getitem__):
        rows, size = list(group), _TOKENS_A_BATCH // length
        batches += [rows[start : start + size] for start in range(0, len(rows), size)]
    return batches


@cache
def _model() -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(_fetch("tokenizer.json"))
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MAX_TOKENS)
    weights = _fetch("onnx/model.onnx")
    session = onnxruntime.InferenceSession(weights, providers=["CPUExecutionProvider"])
    return tokenizer.compile(), session


def _fetch(name: str) -> str:
    """The path of one of the model's files. A file that is in the cache needs no network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(MODEL, name), str):
        return cached
    logging.getLogger(__name__).info("Downloading %s of %s, once.", name, MODEL)
    try:
        return hf_hub_download(MODEL, name)
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        raise PlanLoopError(
            f"The embedding model {MODEL} (90 MB) could not be downloaded: {quoted(error, 160)}. "
            "Check the connection to Hugging Face, or set HF_HOME to a cache that holds the model."
        ) from error
