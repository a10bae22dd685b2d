"""Fitted weights, stored as JSON with the fingerprints of the resources that they were fitted to."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from generator.errors import ResourceError
from generator.storage.paths import get_home_directory
from generator.storage.vector_math import compute_dot_products

Features = dict[str, NDArray[Any]]  # by feature name: a scalar or a vector for each candidate


class Weights(msgspec.Struct, kw_only=True):
    """A linear score, in log-odds."""

    method: str
    fitted_to: dict[str, str]  # the fingerprints of the model and the vectors, independent of their names and paths
    bias: float = 0.0
    signals: dict[str, float | list[float]]  # the weights, by feature name

    def score(self, features: Features) -> NDArray[np.float64]:
        terms = (
            compute_dot_products(features[name], np.array(weight))
            if isinstance(weight, list)
            else features[name] * weight
            for name, weight in self.signals.items()
        )
        return np.asarray(self.bias + sum(terms))

    def predict_probability(self, features: Features) -> NDArray[np.float64]:
        return np.asarray(1 / (1 + np.exp(-self.score(features))))

    def encode(self) -> bytes:
        """Return indented JSON in which each feature's weights are on one line."""
        with_placeholders = msgspec.structs.replace(self, signals={name: f"@{name}" for name in self.signals})
        text = msgspec.json.format(msgspec.json.encode(with_placeholders))
        for name, weight in self.signals.items():
            text = text.replace(f'"@{name}"'.encode(), msgspec.json.encode(weight))
        return text + b"\n"


def get_refitted_path(name: str, fitted_to: Mapping[str, str]) -> Path:
    return get_home_directory() / "weights" / f"{'-'.join([name, *fitted_to.values()])}.json"


def is_fitted(name: str, **fitted_to: str) -> bool:
    return get_refitted_path(name, fitted_to).exists() or load_shipped_weights(name).fitted_to == fitted_to


def load_weights(name: str, **fitted_to: str) -> Weights:
    """Return the locally refitted weights if they exist, else the shipped ones.

    Raise `ResourceError` if neither match the fingerprints in `fitted_to`.
    """
    if not is_fitted(name, **fitted_to):
        raise ResourceError(
            f"The {name} weights were fitted to another language model or other vectors. Run `anaume refit` once; "
            "until then only the published methods work, such as --method cadgs."
        )
    refitted_path = get_refitted_path(name, fitted_to)
    return _decode_weights(refitted_path.read_bytes()) if refitted_path.exists() else load_shipped_weights(name)


@cache
def load_shipped_weights(name: str) -> Weights:
    return _decode_weights(files(str(__package__)).joinpath("fitted", f"{name}.json").read_bytes())


@cache
def _decode_weights(data: bytes) -> Weights:
    return msgspec.json.decode(data, type=Weights)
