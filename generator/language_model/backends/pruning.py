"""Removing other languages' subwords from XLM-R, whose full vocabulary takes seconds and a gigabyte to load."""

import hashlib
import json
from pathlib import Path

import numpy as np

from generator.errors import ResourceError
from generator.japanese.script import count_japanese
from generator.storage.build_cache import build_once

WEIGHTS_FILE = "model.safetensors"
TOKENIZER_FILE = "tokenizer.json"
EMBEDDINGS_FILE = "pieces.npy"  # one row per retained subword: its embedding, then its output bias

_MAX_ASCII_RANK = 30_000  # ASCII subwords up to this frequency rank are retained for occasional English words
_VERSION = 1


def can_be_pruned(model_directory: Path) -> bool:
    if not all((model_directory / name).is_file() for name in (WEIGHTS_FILE, TOKENIZER_FILE, "config.json")):
        return False
    try:
        config = json.loads((model_directory / "config.json").read_bytes())
    except ValueError:
        return False  # transformers reports the invalid file
    is_standard = config.get("hidden_act") == "gelu" and config.get("position_embedding_type", "absolute") == "absolute"
    return bool(config.get("model_type") == "xlm-roberta" and is_standard and config.get("tie_word_embeddings", True))


def get_pruned_path(model_directory: Path, cache_directory: Path) -> Path:
    weights_stat = (model_directory / WEIGHTS_FILE).stat()
    digest = hashlib.sha256(
        f"{model_directory.name} {weights_stat.st_size} {int(weights_stat.st_mtime)}".encode()
    ).hexdigest()[:12]
    return cache_directory / f"pruned-model-{_VERSION}-{digest}"


def ensure_pruned_directory(model_directory: Path, cache_directory: Path) -> Path:
    return build_once(
        get_pruned_path(model_directory, cache_directory),
        lambda output_directory: _prune_model(model_directory, output_directory),
    )


def _prune_model(model_directory: Path, output_directory: Path) -> None:
    from safetensors import SafetensorError, safe_open

    tokenizer = json.loads((model_directory / TOKENIZER_FILE).read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    added_ids = {token["id"] for token in tokenizer["added_tokens"]}
    retained_ids = [
        id_ for id_, (subword, _) in enumerate(vocabulary) if id_ in added_ids or _is_needed(subword.lstrip("▁"), id_)
    ]
    tokenizer["model"]["vocab"] = [vocabulary[id_] for id_ in retained_ids]
    tokenizer["added_tokens"] = [token | {"id": retained_ids.index(token["id"])} for token in tokenizer["added_tokens"]]
    (output_directory / TOKENIZER_FILE).write_text(json.dumps(tokenizer))
    try:
        with safe_open(model_directory / WEIGHTS_FILE, "pt") as file:
            names = "roberta.embeddings.word_embeddings.weight", "lm_head.bias"
            table = np.column_stack([file.get_tensor(name)[retained_ids].float().numpy() for name in names])
    except SafetensorError as error:
        raise ResourceError(
            f"{model_directory} does not contain a complete masked language model ({error}). "
            "Download it again, or check ANAUME_MODEL."
        ) from error
    np.save(output_directory / EMBEDDINGS_FILE, table)


def _is_needed(text: str, rank: int) -> bool:
    """Return whether to retain the subword `text`. Text with a removed subword is split into shorter ones."""
    is_word = len(text) > 1 and any(map(str.isalpha, text))
    return not is_word or count_japanese(text) > 0 or (text.isascii() and rank < _MAX_ASCII_RANK)
