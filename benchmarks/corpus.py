"""Time and memory of `anaume corpus build` at two sizes that differ by a factor of ten.

python -m benchmarks.corpus DIRECTORY. The builds stay in DIRECTORY/small and DIRECTORY/large, for use as ANAUME_CORPUS.
"""

import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil

from benchmarks.outside_data import get_outside_data_path
from generator.corpus.sources import iter_lines

PARSED_FRACTION = 0.05


def measure_build(paths: list[Path], line_count: int, corpus_directory: Path) -> None:
    arguments = ["corpus", "build", *paths, "--parse", str(int(line_count * PARSED_FRACTION)), "--train", "word2vec"]
    environment = os.environ | {
        "ANAUME_CORPUS": str(corpus_directory),
        "ANAUME_HOME": str(corpus_directory),
        "TQDM_DISABLE": "1",
    }
    start_time = time.monotonic()
    peak_rss = Counter[str]()
    stage_times = {}
    with subprocess.Popen([sys.executable, "-m", "lti_app", *arguments], env=environment) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                main_process = psutil.Process(process.pid)
                peak_rss["merge and training"] = max(peak_rss["merge and training"], main_process.memory_info().rss)
                peak_rss["worker"] = max(
                    [peak_rss["worker"], *(child.memory_info().rss for child in main_process.children())]
                )
            for stage, marker_pattern in {"split": "text", "counted": "*/merged.draft", "merged": "*/merged"}.items():
                if stage not in stage_times and any(corpus_directory.glob(f"work/*/{marker_pattern}")):
                    stage_times[stage] = round(time.monotonic() - start_time)
            time.sleep(0.5)
    size = sum(path.stat().st_size for path in corpus_directory.glob("built/*/*"))
    memory = ", ".join(f"{name} {peak / 1e9:.2f} GB" for name, peak in peak_rss.items())
    elapsed = time.monotonic() - start_time
    print(f"{line_count:,} lines: {elapsed:.0f} s {stage_times}; {memory}; {size / 1e6:.0f} MB on disk", flush=True)


if __name__ == "__main__":
    directory = Path(sys.argv[1])
    directory.mkdir(parents=True, exist_ok=True)
    corpora = sorted(get_outside_data_path("corpora").iterdir())
    sample_lines = [line for path in corpora for line in islice(iter_lines(path, Counter()), 0, None, 10)]
    (directory / "tenth.txt").write_text("\n".join(sample_lines), encoding="utf-8")
    measure_build([directory / "tenth.txt"], len(sample_lines), directory / "small")
    measure_build(corpora, 10 * len(sample_lines), directory / "large")
