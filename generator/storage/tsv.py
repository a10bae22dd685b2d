"""Reader for the tab-separated tables that are shipped as package data."""

from importlib.resources import files


def read_table(package: str | None, name: str) -> list[list[str]]:
    """Return the rows of the resource `name` in `package`, without blank lines and `#` comments."""
    lines = files(str(package)).joinpath(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]
