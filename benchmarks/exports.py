"""Time and memory of each export for 1,000 and 10,000 questions, relative to the JSON export.

python -m benchmarks.exports
"""

import random
import time
import tracemalloc

from exporters import FORMATS, export
from generator.model import Bank, Choice, Furigana, Question

KANA = [chr(code) for code in range(ord("あ"), ord("ん"))]


def make_random_bank(size: int) -> Bank:
    """Return `size` questions of random kana, which compress worse than real text, all with furigana and feedback."""
    rng = random.Random(size)

    def make_text(length: int) -> str:
        return "".join(rng.choices(KANA, k=length))

    questions = [
        Question(
            id=f"{rng.getrandbits(128):032x}",
            kind=rng.choice(["vocabulary", "particle"]),
            level="N3",
            line=line,
            before="漢字" + make_text(14),
            before_furigana=(Furigana(0, 2, "かんじ"),),
            after=make_text(10),
            answer=make_text(5),
            distractors=tuple(Choice(make_text(5), feedback=f"{make_text(8)}: to do something") for _ in range(3)),
            feedback=f"{make_text(8)}: to do something",
            credits=("Meanings: JMdict",),
        )
        for line in range(1, size + 1)
    ]
    return Bank("第3課", tuple(questions))


def measure_export(bank: Bank, format_name: str) -> float:
    start_time = time.perf_counter()
    export(bank, format_name)
    return time.perf_counter() - start_time


if __name__ == "__main__":
    for size in (1_000, 10_000):
        bank = make_random_bank(size)
        durations = {format_name: min(measure_export(bank, format_name) for _ in range(3)) for format_name in FORMATS}
        for format_name, elapsed in durations.items():
            tracemalloc.start()
            megabytes = len(export(bank, format_name)) / 1e6
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            print(
                f"{size:6} {format_name:8} {elapsed:5.2f} s, {elapsed / durations['json']:4.1f} times JSON;"
                f" {megabytes:5.1f} MB written, {peak:5.1f} MB of Python's memory at most"
            )
