"""The cold-start time of commands, as the best of three runs. The files that they read are in the page cache.

python -m benchmarks.commands
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import load_marked_lines
from benchmarks.exports import make_random_bank
from exporters import export


def measure_time_to_first_line(*arguments: object) -> float:
    """Return the seconds until the first line on stdout or stderr that does not report a skipped sentence."""
    start_time = time.perf_counter()
    command = [sys.executable, "-m", "lti_app", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        next(line for line in process.stdout if b": skipped " not in line)
        elapsed = time.perf_counter() - start_time
        process.kill()
    return elapsed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        text_path = Path(directory, "text.txt")
        bank_path = Path(directory, "bank.json")
        text_path.write_text("\n".join(load_marked_lines()[80:100]), encoding="utf-8")
        bank_path.write_bytes(export(make_random_bank(20), "json"))
        for name, arguments in {
            "--help": ["--help"],
            "export of 20 questions": ["export", bank_path, "--format", "moodle"],
            "generate, to the first vocabulary question": ["generate", text_path],
            "generate, to the first reading question": ["generate", text_path, "--kind", "reading"],
            "generate, to the first orthography question": ["generate", text_path, "--kind", "orthography"],
        }.items():
            elapsed = min(measure_time_to_first_line(*arguments) for _ in range(3))
            print(f"{name}: {elapsed:.2f} s")
