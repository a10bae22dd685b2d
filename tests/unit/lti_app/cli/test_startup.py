import subprocess
import sys

HEAVY_PACKAGES = {"flask", "fugashi", "numpy", "redis", "sqlalchemy", "sudachipy", "tokenizers", "torch"}


def test_help_imports_no_heavy_package():
    command = [sys.executable, "-X", "importtime", "-m", "lti_app", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported_modules = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "lti_app.cli.banks" in imported_modules
    assert imported_modules & HEAVY_PACKAGES == set()
