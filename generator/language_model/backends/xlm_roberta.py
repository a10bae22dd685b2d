"""XLM-R on a CPU without transformers, which takes seconds to import and runs every layer at every position."""

import json
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain, groupby
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch.nn.functional import layer_norm, scaled_dot_product_attention

from generator.language_model.backends.base import Sentences, Subword, get_hidden_layer_count, get_subword_text
from generator.language_model.backends.linear import PackedLinear, pad_rows
from generator.language_model.backends.pruning import EMBEDDINGS_FILE, TOKENIZER_FILE, WEIGHTS_FILE


class _Weights:
    """The tensors under one name prefix. The file stays memory-mapped only while they are copied."""

    def __init__(self, file: Path, prefix: str, precision: torch.dtype, epsilon: float) -> None:
        self._file = safe_open(file, "pt")
        self._prefix = prefix
        self._precision = precision
        self._epsilon = epsilon

    def load_tensor(self, *names: str) -> torch.Tensor:
        return torch.cat([self._file.get_tensor(f"{self._prefix}.{name}") for name in names]).float()

    def load_linear(self, *names: str, with_gelu: bool = False) -> PackedLinear:
        weight = self.load_tensor(*(f"{name}.weight" for name in names)).to(self._precision)
        bias = self.load_tensor(*(f"{name}.bias" for name in names)).to(self._precision)
        return PackedLinear(weight, bias, with_gelu=with_gelu)

    def load_layer_norm(self, name: str) -> partial[torch.Tensor]:
        weight = self.load_tensor(f"{name}.weight")
        bias = self.load_tensor(f"{name}.bias")
        return partial(layer_norm, normalized_shape=weight.shape, weight=weight, bias=bias, eps=self._epsilon)


class _Layer:
    """An encoder layer. States stay in fp32 between matrix products, so that bf16 errors do not accumulate."""

    def __init__(self, weights: _Weights, head_count: int) -> None:
        self._head_count = head_count
        self._queries = weights.load_linear("attention.self.query")
        self._keys_and_values = weights.load_linear("attention.self.key", "attention.self.value")
        self._attention_output = weights.load_linear("attention.output.dense")
        self._attention_norm = weights.load_layer_norm("attention.output.LayerNorm")
        self._ffn_up = weights.load_linear("intermediate.dense", with_gelu=True)
        self._ffn_down = weights.load_linear("output.dense")
        self._output_norm = weights.load_layer_norm("output.LayerNorm")

    def __call__(self, states: torch.Tensor, lengths: Sequence[int], rows: Sequence[int] | None = None) -> torch.Tensor:
        """Apply the layer to the concatenated `states`. With `rows`, compute only that one row of each sentence."""
        keys_and_values = self._keys_and_values(states).float()
        states = states if rows is None else pad_rows(states[rows])
        queries = self._queries(states).float()
        attended = torch.zeros_like(queries)
        key_start = 0
        query_start = 0
        for length, group in groupby(lengths):
            sentence_count = len(list(group))
            query_length = length if rows is None else 1
            key_end = key_start + sentence_count * length
            query_end = query_start + sentence_count * query_length
            key_value = keys_and_values[key_start:key_end].view(sentence_count, length, 2, self._head_count, -1)
            query = (
                queries[query_start:query_end].view(sentence_count, query_length, self._head_count, -1).transpose(1, 2)
            )
            output = scaled_dot_product_attention(query, *key_value.permute(2, 0, 3, 1, 4))
            attended[query_start:query_end] = output.transpose(1, 2).flatten(2).flatten(0, 1)
            key_start = key_end
            query_start = query_end
        states = self._attention_norm(states + self._attention_output(attended))
        return self._output_norm(states + self._ffn_down(self._ffn_up(states)))


class XlmRobertaBackend:
    def __init__(self, model_directory: Path, pruned_directory: Path, precision: torch.dtype) -> None:
        config = json.loads((model_directory / "config.json").read_bytes())
        load_weights = partial(
            _Weights, model_directory / WEIGHTS_FILE, epsilon=config["layer_norm_eps"], precision=precision
        )
        self._tokenizer = Tokenizer.from_file(str(pruned_directory / TOKENIZER_FILE))
        self.vocabulary = self._tokenizer.get_vocab()
        self.bos_token_id = self.vocabulary["<s>"]
        self.eos_token_id = self.vocabulary["</s>"]
        self.mask_id = self.vocabulary["<mask>"]
        self._unknown_id = self.vocabulary["<unk>"]
        self._special_ids = set(self._tokenizer.get_added_tokens_decoder())

        self._embeddings_path = pruned_directory / EMBEDDINGS_FILE
        embeddings = load_weights("roberta.embeddings")
        position_embeddings = embeddings.load_tensor("position_embeddings.weight")[config["pad_token_id"] + 1 :]
        self._position_embeddings = position_embeddings + embeddings.load_tensor("token_type_embeddings.weight")[0]
        self._embedding_norm = embeddings.load_layer_norm("LayerNorm")
        self._layers = [
            _Layer(load_weights(f"roberta.encoder.layer.{index}"), config["num_attention_heads"])
            for index in range(config["num_hidden_layers"])
        ]
        head = load_weights("lm_head", precision=torch.float32)
        self._head = head.load_linear("dense", with_gelu=True)
        self._head_norm = head.load_layer_norm("layer_norm")

    def tokenize(self, text: str) -> list[Subword]:
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        return [
            Subword(self._unknown_id if id_ in self._special_ids else id_, get_subword_text(token))
            for id_, token in zip(encoding.ids, encoding.tokens, strict=True)
        ]

    def get_output_layer(self, ids: Sequence[int]) -> tuple[torch.Tensor, torch.Tensor]:
        embeddings = self._load_embeddings(ids)
        return embeddings[:, :-1].contiguous(), embeddings[:, -1]

    def get_final_states(self, sentences: Sentences, positions: Sequence[int]) -> torch.Tensor:
        lengths = list(map(len, sentences))
        rows = [start + position for start, position in zip(accumulate([0, *lengths]), positions, strict=False)]
        states = self._layers[-1](self._run_layers(self._layers[:-1], sentences), lengths, rows)
        return self._head_norm(self._head(states))[: len(rows)]

    def get_hidden_states(self, sentences: Sentences) -> torch.Tensor:
        layers = self._layers[: get_hidden_layer_count(len(self._layers))]
        return self._run_layers(layers, sentences)[: sum(map(len, sentences))]

    def _load_embeddings(self, ids: Sequence[int]) -> torch.Tensor:
        """Return the rows `ids`. The file is mapped per call, or the whole table would become resident memory."""
        return torch.from_numpy(np.load(self._embeddings_path, mmap_mode="r")[ids])

    def _run_layers(self, layers: Sequence[_Layer], sentences: Sentences) -> torch.Tensor:
        lengths = list(map(len, sentences))
        embeddings = self._load_embeddings(list(chain.from_iterable(sentences)))[:, :-1]
        states = pad_rows(
            self._embedding_norm(embeddings + torch.cat([self._position_embeddings[:length] for length in lengths]))
        )
        for layer in layers:
            states = layer(states, lengths)
        return states
