"""Two ridge-regularised linear models. Features are standardised for fitting; the slopes apply to raw features."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from generator.storage.weights import Features

_SCALAR_RIDGE_PENALTY = 3.0
_VECTOR_RIDGE_PENALTY = 3000.0  # a feature with hundreds of hidden-state dimensions would otherwise overfit

Slopes = dict[str, float | list[float]]


def merge_features(batches: Sequence[Features]) -> Features:
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def fit_logistic_regression(features: Features, probabilities: NDArray[Any]) -> tuple[Slopes, float]:
    """Return the slopes and the bias that predict `probabilities` from `features`."""
    targets = torch.tensor(probabilities, dtype=torch.float32)
    return _fit_linear_model(
        features, lambda scores: torch.nn.functional.binary_cross_entropy_with_logits(scores, targets, reduction="sum")
    )


def fit_choice_model(features: Features, group_sizes: NDArray[np.int_]) -> Slopes:
    """Return the conditional logit slopes, given groups of consecutive rows in which the first row was chosen."""
    offsets = np.arange(group_sizes.max())
    is_padding = torch.tensor(offsets >= group_sizes[:, None])
    rows = torch.tensor((group_sizes.cumsum() - group_sizes)[:, None] + offsets).masked_fill(is_padding, 0)
    return _fit_linear_model(
        features, lambda scores: -scores[rows].masked_fill(is_padding, -np.inf).log_softmax(1)[:, 0].sum()
    )[0]


def _fit_linear_model(
    features: Features, compute_data_loss: Callable[[torch.Tensor], torch.Tensor]
) -> tuple[Slopes, float]:
    blocks = [torch.tensor(values, dtype=torch.float32).reshape(len(values), -1) for values in features.values()]
    widths = [block.shape[1] for block in blocks]
    ridge = torch.tensor(
        [_SCALAR_RIDGE_PENALTY if width == 1 else _VECTOR_RIDGE_PENALTY for width in widths for _ in range(width)]
    )
    matrix = torch.cat(blocks, dim=1)
    mean = matrix.mean(0)
    std = matrix.std(0).clamp(min=1e-3)
    matrix = (matrix - mean) / std
    weights = torch.zeros(len(ridge), requires_grad=True)
    bias = torch.zeros((), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights, bias], max_iter=200, line_search_fn="strong_wolfe")

    def compute_loss() -> torch.Tensor:
        optimiser.zero_grad()
        loss = (compute_data_loss(matrix @ weights + bias) + (ridge * weights**2).sum() / 2) / 1000
        loss.backward()
        return loss

    optimiser.step(compute_loss)
    slopes = weights.detach() / std
    slopes_by_name: Slopes = {}
    for name, block in zip(features, slopes.split(widths), strict=True):
        values = block.double().numpy().round(4).tolist()
        slopes_by_name[name] = values if len(values) > 1 else values[0]
    return slopes_by_name, round(float(bias.detach() - slopes @ mean), 4)
