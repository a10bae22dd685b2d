"""Batched inference with a masked language model.

Two thirds of XLM-R's computation is an output layer over 250,000 subwords at every position. Here that layer
runs only at the queried position, and only for Japanese subwords.
"""

import hashlib
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from generator.errors import AnaumeError, ResourceError
from generator.language_model.backends.base import ModelBackend, Sentences, Subword, get_subword_text, is_japanese
from generator.language_model.backends.linear import PackedLinear, pad_rows
from generator.language_model.backends.pruning import can_be_pruned, ensure_pruned_directory
from generator.language_model.backends.xlm_roberta import XlmRobertaBackend
from generator.language_model.query import Query

_ANCHOR = "§"  # a character that forms no subword with Japanese text
_BATCH_TOKEN_COUNT = 416


def get_fastest_precision() -> torch.dtype:
    """Return bf16 if inference runs on a CPU with native support for it, else fp32. Emulated bf16 is slower."""
    capabilities = torch.cpu.get_capabilities()
    has_native_bf16 = any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))
    return torch.bfloat16 if has_native_bf16 and not torch.cuda.is_available() else torch.float32


def load_scorer(model_directory: Path, cache_directory: Path, precision: torch.dtype | None = None) -> MaskedLmScorer:
    """Load the model in `model_directory` with the fastest backend that supports it on this machine."""
    precision = precision or get_fastest_precision()
    try:
        if can_be_pruned(model_directory) and not torch.cuda.is_available():
            return MaskedLmScorer(
                XlmRobertaBackend(model_directory, ensure_pruned_directory(model_directory, cache_directory), precision)
            )
        from generator.language_model.backends.huggingface import TransformersBackend

        return MaskedLmScorer(TransformersBackend(model_directory, precision))
    except AnaumeError, MemoryError:
        raise
    except Exception as error:  # each file format's reader raises its own exception types
        raise ResourceError(
            f"{model_directory} does not hold a masked language model that can be loaded ({error}). Check "
            f"ANAUME_MODEL. If it is right, delete the model directories in {cache_directory} and run `anaume prepare`."
        ) from error


class MaskedLmScorer:
    def __init__(self, backend: ModelBackend) -> None:
        self._backend = backend
        subwords = (Subword(id_, get_subword_text(name)) for name, id_ in backend.vocabulary.items())
        self.outputs = sorted(subword for subword in subwords if is_japanese(subword.text))
        if not self.outputs:
            raise ValueError("its vocabulary has no Japanese subwords")
        self.column_by_id = {subword.id: column for column, subword in enumerate(self.outputs)}
        self.mask_id = backend.mask_id
        self.bos_token_id = backend.bos_token_id
        self.eos_token_id = backend.eos_token_id
        self._anchor_length = len(backend.tokenize(_ANCHOR))
        weight, bias = backend.get_output_layer(list(self.column_by_id))
        self.fingerprint = hashlib.sha256(weight[:100].numpy().tobytes()).hexdigest()[:16]
        self._output_layer = PackedLinear(weight, bias)  # in fp32: bf16 would round a logit by a tenth of a nat

    def tokenize(self, text: str, *, opens_sentence: bool) -> list[Subword]:
        if opens_sentence:
            return self._backend.tokenize(text)
        # SentencePiece prepends a space to its input, which is wrong inside a Japanese sentence.
        return self._backend.tokenize(_ANCHOR + text)[self._anchor_length :]

    @torch.inference_mode()
    def predict(self, queries: Sequence[Query]) -> dict[Query, NDArray[np.float32]]:
        """Return, for each query, the log-probability of each subword in `outputs`."""
        predictions: dict[Query, NDArray[np.float32]] = {}
        for indexes in _split_into_batches([query.ids for query in queries]):
            batch = [queries[index] for index in indexes]
            states = self._backend.get_final_states([query.ids for query in batch], [query.position for query in batch])
            logits = self._output_layer(pad_rows(states))[: len(batch)]
            predictions.update(zip(batch, logits.log_softmax(-1).numpy(), strict=True))
        return predictions

    @torch.inference_mode()
    def get_hidden_states(self, sentences: Sentences) -> list[NDArray[np.float32]]:
        states: dict[int, torch.Tensor] = {}
        for indexes in _split_into_batches(sentences):
            batch = [sentences[index] for index in indexes]
            states.update(
                zip(indexes, self._backend.get_hidden_states(batch).split(list(map(len, batch))), strict=True)
            )
        return [states[index].numpy() for index in range(len(sentences))]


def _split_into_batches(sentences: Sentences) -> list[list[int]]:
    """Return the indexes of `sentences`, shortest first, in batches of similar size that fit the CPU cache."""
    sorted_indexes = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
    batch_count = min(len(sentences), math.ceil(sum(map(len, sentences)) / _BATCH_TOKEN_COUNT))
    if not batch_count:
        return []
    return [batch.tolist() for batch in np.array_split(sorted_indexes, batch_count)]
