"""The files that the Dockerfile needs are in its build context. No Docker engine is used."""

import os
import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]


def is_in_context(path):
    """Apply .dockerignore: the last pattern that matches `path` or one of its parents decides."""
    is_included = True
    for pattern in (ROOT / ".dockerignore").read_text().split():
        if any(candidate.full_match(pattern.removeprefix("!")) for candidate in (path, *path.parents[:-1])):
            is_included = pattern.startswith("!")
    return is_included and (ROOT / path).exists()


def test_each_path_that_the_dockerfile_names_is_in_the_context():
    dockerfile = (ROOT / "Dockerfile").read_text()
    paths = re.findall(r"/source/(\S+)", dockerfile)
    assert paths
    assert [path for path in paths if not is_in_context(Path(path))] == []
    assert all(os.access(ROOT / script, os.X_OK) for script in re.findall(r"RUN /source/(\S+)", dockerfile))


def test_each_source_of_the_wheel_is_in_the_context():
    config = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = config["tool"]["hatch"]["build"]["targets"]["wheel"]
    paths = [Path("pyproject.toml"), Path("LICENSE"), Path(config["project"]["readme"])]
    for directory in (*wheel["packages"], *wheel["force-include"]):
        paths += [path.relative_to(ROOT) for path in (ROOT / directory).rglob("*") if "__pycache__" not in path.parts]
    assert [path for path in paths if not is_in_context(path)] == []
