"""The interface that the scorer requires of a masked language model."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import torch

from generator.japanese.script import JAPANESE

_JAPANESE_SUBWORD = re.compile(f"[{JAPANESE}、。「」『』・〜…0-9!?,.()]+")
_SUBWORD_MARKERS = re.compile("^##|▁")

Sentences = Sequence[Sequence[int]]  # token ids of each sentence, shortest sentence first


class Subword(NamedTuple):
    id: int
    text: str


class ModelBackend(Protocol):
    vocabulary: dict[str, int]
    bos_token_id: int
    eos_token_id: int
    mask_id: int

    def tokenize(self, text: str) -> list[Subword]:
        """Split `text` into subwords. A literal special token, such as <mask>, gets the unknown token's id."""

    def get_output_layer(self, ids: Sequence[int]) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the output layer's weights and biases for the subwords `ids`, in fp32."""

    def get_final_states(self, sentences: Sentences, positions: Sequence[int]) -> torch.Tensor:
        """Return the output layer's input at one position of each sentence."""

    def get_hidden_states(self, sentences: Sentences) -> torch.Tensor:
        """Return the concatenated states of all tokens after `get_hidden_layer_count` layers."""


def get_hidden_layer_count(layer_count: int) -> int:
    """Return the number of layers to run for hidden states. Semantics is strongest at two thirds of the depth."""
    return math.ceil(2 * layer_count / 3)


def get_subword_text(token: str) -> str:
    return unicodedata.normalize("NFKC", _SUBWORD_MARKERS.sub("", token))


def is_japanese(text: str) -> bool:
    return bool(_JAPANESE_SUBWORD.fullmatch(text))
