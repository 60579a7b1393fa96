"""Turn a SmolLM2 or SmolLM3 safetensors checkpoint into the GGUF file that llama.cpp loads."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Quant
from gguf.utility import LocalTensor, SafetensorsLocal

SETTINGS = ("config.json", "tokenizer.json", "tokenizer_config.json")
_STORED_AS = {"BF16": Quant.BF16, "F16": Quant.F16, "F32": Quant.F32}

# The publisher's template thinks aloud unless told not to, obeys a "/think" in the user's text,
# and states today's date. This is the same format with thinking always off.
_WITHOUT_THINKING = r"""
{{- "<|im_start|>system\n## Metadata\n\nReasoning Mode: /no_think\n\n## Custom Instructions\n\n" }}
{%- set opening = "<|im_start|>assistant\n<think>\n\n</think>\n" %}
{%- for message in messages %}
  {%- if message.role == "system" %}{{ message.content + "\n\n" }}
  {%- elif message.role == "assistant" %}{{ opening + message.content + "<|im_end|>\n" }}
  {%- else %}{{ "<|im_start|>user\n" + message.content + "<|im_end|>\n" }}
  {%- endif %}
{%- endfor %}
{%- if add_generation_prompt %}{{ opening }}{% endif %}""".lstrip()


class _Family(NamedTuple):
    splitters: list[str]
    """The steps of the checkpoint's pre-tokenizer."""
    pre_tokenizer: str
    """llama.cpp's name for those steps."""
    chat_template: str | None = None
    """To use in place of the checkpoint's."""


# By `model_type`, which for these is also llama.cpp's name for the architecture.
_FAMILIES = {
    "llama": _Family(["Digits", "ByteLevel"], "smollm"),
    "smollm3": _Family(["Split", "ByteLevel"], "smaug-bpe", _WITHOUT_THINKING),
}


def is_convertible(folder: Path) -> bool:
    """Whether the settings in `folder` describe a family that `convert` gets right."""
    config, tokenizer, _ = _settings(folder)
    family = _FAMILIES.get(config.get("model_type", ""))
    splitters = (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
    return (
        family is not None
        and not config.get("rope_scaling")
        and [splitter["type"] for splitter in splitters] == family.splitters
    )


def convert(
    folder: Path, shards: list[Path], target: Path, progress: Callable[[Any], Iterable[Any]]
) -> None:
    """Write a checkpoint to `target`.

    Args:
        folder: Holds the files named in `SETTINGS`.
        shards: The safetensors files.
        target: The GGUF file to write.
        progress: Wraps the loop over tensors.
    """
    config, tokenizer, chat = _settings(folder)
    writer = gguf.GGUFWriter(target, config["model_type"])
    _add_shape(writer, config)
    _add_tokenizer(writer, config, tokenizer, chat)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    tensors = [item for shard in shards for item in SafetensorsLocal(shard).tensors.items()]
    for source, tensor in progress(tensors):
        name = names.get_name(source, try_suffixes=(".weight",)) or source
        values = _values(name, tensor, config)
        kind = _precision(name, values)
        writer.add_tensor(name, gguf.quantize(values, kind), raw_dtype=kind)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _settings(folder: Path) -> list[dict[str, Any]]:
    return [json.loads((folder / name).read_bytes()) for name in SETTINGS]


def _values(name: str, tensor: LocalTensor, config: dict[str, Any]) -> np.ndarray:
    values = gguf.dequantize(tensor.mmap_bytes(), _STORED_AS[tensor.dtype]).reshape(tensor.shape)
    for suffix, heads in (("q", "num_attention_heads"), ("k", "num_key_value_heads")):
        if name.endswith(f"attn_{suffix}.weight"):
            # The checkpoint rotates a head's two halves; llama.cpp rotates neighbouring rows.
            halves = values.reshape(config[heads], 2, -1, tensor.shape[1])
            return halves.swapaxes(1, 2).reshape(tensor.shape)
    return values


def _precision(name: str, values: np.ndarray) -> Quant:
    if values.ndim == 1:
        return Quant.F32
    # The embeddings double as the output layer, where four bits cost the most quality.
    return Quant.Q4_0 if name.startswith("blk.") else Quant.Q8_0


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_tokenizer(
    writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any], chat: dict[str, Any]
) -> None:
    family = _FAMILIES[config["model_type"]]
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | special
    tokens = sorted(ids, key=ids.__getitem__)
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(family.pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(family.chat_template or chat["chat_template"])
