"""A linear layer with prepacked weights. Linear layers take nearly all of the inference time."""

import platform

import torch

# With prepacked weights, oneDNN is twice as fast in fp32 as torch's default on AMD CPUs, and a row's result does not
# depend on its batch.
_HAS_ONEDNN = torch.backends.mkldnn.is_available() and platform.machine().lower() in ("x86_64", "amd64")
_TYPICAL_ROW_COUNT = 256


class PackedLinear:
    def __init__(self, weight: torch.Tensor, bias: torch.Tensor, *, with_gelu: bool = False) -> None:
        self._weight = (
            torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROW_COUNT) if _HAS_ONEDNN else weight.clone()
        )
        self._bias = bias.clone()
        self._with_gelu = with_gelu

    def __call__(self, rows: torch.Tensor) -> torch.Tensor:
        """Apply the layer to `rows`, which must be padded by `pad_rows`."""
        rows = rows.to(self._bias.dtype)
        if _HAS_ONEDNN:
            activation = "gelu" if self._with_gelu else "none"
            approximation = "none" if self._with_gelu else ""
            result: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
                rows, self._weight, self._bias, activation, [], approximation
            )
            return result
        result = torch.nn.functional.linear(rows, self._weight, self._bias)
        return torch.nn.functional.gelu(result) if self._with_gelu else result


def pad_rows(rows: torch.Tensor) -> torch.Tensor:
    """Pad `rows` with zeros to one of a few row counts.

    Each distinct row count allocates 1.5 MB of kernels, and a single row would be summed in a different order.
    """
    if len(rows) <= 96:
        step = 8
    elif len(rows) <= 256:
        step = 16
    else:
        step = 32
    return torch.nn.functional.pad(rows, (0, 0, 0, -len(rows) % step))
