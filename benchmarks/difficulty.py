"""The levels that `--difficulty` reaches, and the similarity of the distractors to the key at each level.

python -m benchmarks.difficulty
"""

from collections import Counter
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Indel

from generator.kinds import KINDS
from generator.model import Question
from generator.options import Options
from generator.pipeline import generate
from generator.resources import Resources

resources = Resources()
MARKED_TEXT = "\n".join((Path(__file__).parent / "data/sentences.txt").read_text(encoding="utf-8").splitlines()[1::6])


def compute_mean_similarity(question: Question) -> float:
    """Return the distractors' mean similarity to the key: the cosine for vocabulary, else the Indel similarity."""
    if question.kind != "vocabulary":
        return fmean(Indel.normalized_similarity(question.answer, choice.text) for choice in question.distractors)
    key, *words = map(resources.lexicon.find, [question.lemma, *(choice.lemma for choice in question.distractors)])
    return fmean(resources.lexicon.compute_cosines(key, words))


if __name__ == "__main__":
    for kind in KINDS:
        text = MARKED_TEXT if kind == "vocabulary" else MARKED_TEXT.replace("【", "").replace("】", "")
        for difficulty in range(1, 6):
            outcomes = generate(text, Options(kinds=(kind,), difficulty=difficulty, spares=0), resources)
            questions = [outcome for outcome in outcomes if isinstance(outcome, Question)]
            levels = Counter(question.difficulty for question in questions)
            print(
                f"{kind} at {difficulty}: mean {fmean(levels.elements()):.1f}, levels {sorted(levels.items())}, "
                f"closeness {fmean(map(compute_mean_similarity, questions)):.2f}"
            )
