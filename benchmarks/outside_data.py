"""The location of benchmark data that is not part of the project."""

import os
import sys
from pathlib import Path


def get_outside_data_path(name: str) -> Path:
    if not os.environ.get("ANAUME_TEST_DATA"):
        sys.exit("Skipped: ANAUME_TEST_DATA does not name the directory of outside test data.")
    return Path(os.environ["ANAUME_TEST_DATA"]) / name
