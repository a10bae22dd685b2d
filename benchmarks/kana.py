"""How often the model ranks the key first in N5 and N4 practice items, most of which are in kana.

python -m benchmarks.kana [--as-written] [FIRST LAST]. Of the shuffled items, the first 130 were read while the
lattice was designed; the default is the next 300.
"""

import json
import random
import sys
from collections import Counter

import numpy as np
from msgspec.structs import replace

from benchmarks.outside_data import get_outside_data_path
from generator.distractors.ambiguity import load_ambiguity_weights
from generator.language_model.cloze import Cloze, Score
from generator.resources import Resources

resources = Resources()


def build_literal_cloze(before: str, options: list[str], after: str) -> tuple[Cloze, list[str]]:
    sides = ([word.text for word in resources.segmenter.segment(side)] for side in (before, after))
    return Cloze(resources.scorer, *sides), options


def build_converted_cloze(before: str, options: list[str], after: str) -> tuple[Cloze, list[str]]:
    """Convert the sentence to kanji around a random option, so that the conversion does not reveal the key."""
    random_option = random.Random(before).choice(sorted(options))
    start = len(before)
    end = start + len(random_option)
    words = resources.kana_converter.convert(before + random_option + after, (start, end), resources.score_gap_fillers)
    following = [word for word in words if word.start >= end]
    ending = after[: following[0].start - end] if following else after  # the rest of an inflected word
    cloze = Cloze(
        resources.scorer, [word.text for word in words if word.end <= start], [word.text for word in following]
    )
    spellings = [
        resources.kana_converter.list_spellings(before, option + ending, after[len(ending) :]) for option in options
    ]
    return cloze, cloze.choose_spellings(spellings)


def compute_fit_scores(cloze: Cloze, options: list[str], scores: list[Score]) -> list[float]:
    """Return the default method's ambiguity score of each option, from the features that do not depend on the key."""
    states = cloze.get_hidden_states(options)
    features = {
        "in_gap": np.array([score.gap for score in scores]),
        "pieces": np.array([len(resources.scorer.tokenize(option, opens_sentence=False)) for option in options]),
        "state_of_word": states[:, 0],
        "change_in_context": states[:, 1],
    }
    weights = load_ambiguity_weights(resources)
    return list(replace(weights, signals={name: weights.signals[name] for name in features}).score(features))


def main(start_index: int = 130, end_index: int = 430) -> None:
    lines = get_outside_data_path("items/vocabulary.jsonl").read_text(encoding="utf-8").splitlines()
    items = [item for item in map(json.loads, lines) if item["level"] in ("N5", "N4")]
    random.Random(0).shuffle(items)
    build_cloze = build_literal_cloze if "--as-written" in sys.argv else build_converted_cloze
    hit_counts: Counter[str] = Counter()
    for item in items[start_index:end_index]:
        cloze, options = build_cloze(item["before"], [item["answer"], *item["distractors"]], item["after"])
        scores = cloze.score_fillers(options)
        scores_by_name = {
            "PLL of the sentence": [score.total for score in scores],
            "Fit": compute_fit_scores(cloze, options, scores),
        }
        for name, (key_score, *distractor_scores) in scores_by_name.items():
            hit_counts[name] += int(key_score > max(distractor_scores))
    for name, count in hit_counts.items():
        print(f"{name}: {count} of {end_index - start_index} ({count / (end_index - start_index):.1%})")


if __name__ == "__main__":
    main(*(int(argument) for argument in sys.argv[1:] if argument.isdigit()))
