"""Data directories, each of which an environment variable can override."""

import os
from pathlib import Path

import platformdirs


def get_home_directory() -> Path:
    return _resolve_directory("ANAUME_HOME", platformdirs.user_data_path("anaume"))


def get_cache_directory() -> Path:
    return _resolve_directory("ANAUME_CACHE", platformdirs.user_cache_path("anaume"))


def get_corpus_directory() -> Path:
    return _resolve_directory("ANAUME_CORPUS", get_home_directory() / "corpus")


def _resolve_directory(variable_name: str, default: Path) -> Path:
    return Path(os.environ.get(variable_name) or default).expanduser().resolve()
