"""Downloading a model's files into the cache directory."""

from pathlib import Path

from generator.errors import ResourceError
from generator.storage.build_cache import build_once

DEFAULT_MODEL = "FacebookAI/xlm-roberta-base"
_FILE_PATTERNS = ["*.json", "*.txt", "*.model", "*.safetensors"]


def get_model_path(name: str, cache_directory: Path) -> Path:
    """Return the local path of the model `name`, which is a directory or a Hugging Face Hub repository id."""
    return Path(name) if Path(name).is_dir() else cache_directory / "models" / name.replace("/", "--")


def ensure_model_directory(name: str, cache_directory: Path) -> Path:
    # With `resume`, an interrupted download continues from its partial files.
    return build_once(
        get_model_path(name, cache_directory), lambda directory: _download_model(name, directory), resume=True
    )


def _download_model(name: str, directory: Path) -> None:
    import huggingface_hub

    try:
        huggingface_hub.snapshot_download(
            name, local_dir=directory, allow_patterns=_FILE_PATTERNS, ignore_patterns="*/*"
        )
        if not any(directory.glob("*.safetensors")):
            huggingface_hub.hf_hub_download(name, "pytorch_model.bin", local_dir=directory)
    except Exception as error:  # the Hub client raises its own errors, its HTTP library's and OSError
        raise ResourceError(
            f"The language model {name} could not be downloaded ({error}). Check the network and "
            "ANAUME_MODEL, then run `anaume prepare`."
        ) from error
