"""A backend for any masked language model that transformers loads. It uses a GPU if one is available."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import cast

import torch
import transformers

from generator.errors import ResourceError
from generator.language_model.backends.base import Sentences, Subword, get_hidden_layer_count, get_subword_text


class _EarlyExit(Exception):  # noqa: N818 (control flow, not an error)
    """Carries a layer's output out of a forward pass, so that the remaining layers do not run."""


class _NoOutputLayer(torch.nn.Identity):
    bias = None  # transformers reads it when it swaps the layer


class TransformersBackend:
    def __init__(self, model_directory: Path, precision: torch.dtype) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(model_directory)
        self._model = transformers.AutoModelForMaskedLM.from_pretrained(model_directory, dtype=torch.float32)
        if self._tokenizer.mask_token_id is None:
            raise ValueError("its tokenizer has no mask token")
        self.vocabulary = self._tokenizer.get_vocab()
        self.mask_id: int = self._tokenizer.mask_token_id
        self.bos_token_id, *_, self.eos_token_id = self._tokenizer("")["input_ids"]
        self._special_ids = set(self._tokenizer.all_special_ids)

        output = self._model.get_output_embeddings()
        self._weight = output.weight.detach()
        self._bias = torch.zeros(len(self._weight)) if output.bias is None else output.bias.detach()
        self._model.set_output_embeddings(_NoOutputLayer())
        self._model.eval().to(precision)
        if torch.cuda.is_available():
            self._move_to_gpu()
        layers = max((module for module in self._model.modules() if isinstance(module, torch.nn.ModuleList)), key=len)
        self._hidden_layer = layers[get_hidden_layer_count(len(layers)) - 1]

    def tokenize(self, text: str) -> list[Subword]:
        tokens = self._tokenizer.tokenize(text)
        ids = cast(list[int], self._tokenizer.convert_tokens_to_ids(tokens))
        ids = [self._tokenizer.unk_token_id if id_ in self._special_ids else id_ for id_ in ids]
        return [Subword(id_, get_subword_text(token)) for id_, token in zip(ids, tokens, strict=True)]

    def get_output_layer(self, ids: Sequence[int]) -> tuple[torch.Tensor, torch.Tensor]:
        return self._weight[ids], self._bias[ids]

    def get_final_states(self, sentences: Sentences, positions: Sequence[int]) -> torch.Tensor:
        states = (sentence for _, group in groupby(sentences, len) for sentence in self._run_forward_pass(list(group)))
        return (
            torch.stack([sentence[position] for sentence, position in zip(states, positions, strict=True)])
            .float()
            .cpu()
        )

    def get_hidden_states(self, sentences: Sentences) -> torch.Tensor:
        def exit_early(
            _layer: torch.nn.Module, _inputs: object, output: torch.Tensor | tuple[torch.Tensor, ...]
        ) -> None:
            raise _EarlyExit(output[0] if isinstance(output, tuple) else output)

        states = []
        with self._hidden_layer.register_forward_hook(exit_early):
            for _, group in groupby(sentences, len):
                try:
                    self._run_forward_pass(list(group))
                except _EarlyExit as early_exit:
                    states.append(early_exit.args[0].flatten(0, 1))
        return torch.cat(states).float().cpu()

    def _move_to_gpu(self) -> None:
        try:
            self._model.cuda()
            # A GPU that this torch build does not support fails only in the first forward pass.
            self.get_final_states([[self.bos_token_id, self.eos_token_id]], [0])
        except Exception as error:  # CUDA raises several exception types
            raise ResourceError(
                f"The GPU cannot run the language model ({type(error).__name__}). "
                "Free its memory, or set CUDA_VISIBLE_DEVICES=-1 to do without it."
            ) from error

    def _run_forward_pass(self, sentences: Sentences) -> torch.Tensor:
        """Return the final states of `sentences`, which must be of equal length."""
        return cast(torch.Tensor, self._model(input_ids=torch.tensor(sentences, device=self._model.device)).logits)
