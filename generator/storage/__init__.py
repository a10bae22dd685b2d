"""Paths, atomic writes, compiled data, shipped tables and fitted weights."""

from generator.storage.atomic_write import replace_atomically
from generator.storage.build_cache import build_once, is_being_built
from generator.storage.paths import get_corpus_directory, get_home_directory
from generator.storage.readonly_db import check_compiled

__all__ = [
    "build_once",
    "check_compiled",
    "get_corpus_directory",
    "get_home_directory",
    "is_being_built",
    "replace_atomically",
]
