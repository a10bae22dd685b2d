"""Time per score and per question against the baseline. The runs are interleaved, so that noise affects both.

python -m benchmarks.model
"""

from collections import Counter, defaultdict

import numpy as np
import torch

from benchmarks.baseline import load_baseline_scorer
from benchmarks.common import load_marked_lines, measure_seconds, remove_marks, sample_long_lines
from generator.distractors.candidates import DistractorContext
from generator.distractors.generators import generate_candidates
from generator.distractors.methods.registry import METHODS
from generator.distractors.pll_filter import filter_by_pll
from generator.intake.markup import parse_markup
from generator.language_model.download import ensure_model_directory
from generator.language_model.scorer import get_fastest_precision, load_scorer
from generator.model import Question
from generator.options import Options
from generator.pipeline import generate
from generator.resources import Resources
from generator.targets.analysis import analyze_sentence
from generator.targets.cloze_target import ClozeTarget, locate_cloze_target

COMPARED_SENTENCE_COUNT = 30
COMPARED_CANDIDATE_COUNT = 20


def load_resources(precision: torch.dtype) -> Resources:
    resources = Resources()
    resources.scorer = load_scorer(ensure_model_directory(resources.model, resources.cache), resources.cache, precision)
    return resources


def find_marked_target(line: str, resources: Resources) -> ClozeTarget:
    sentence = parse_markup(1, line, resources.lexicon)
    return locate_cloze_target(analyze_sentence(sentence, sentence.marks[0], Options(), resources), sentence.marks[0])


def compute_pll(line: str, resources: Resources) -> None:
    """Score `line` including its segmentation, because the baseline also starts from raw text."""
    words = [word.text for word in resources.segmenter.segment(remove_marks(line))]
    resources.get_cloze((), tuple(words[1:]), ("", "")).score_fillers(words[:1])


def compare_with_baseline(
    name: str, lines: list[str], baseline, resources_by_precision: dict[torch.dtype, Resources]
) -> None:
    durations = defaultdict(list)
    question_counts = Counter()
    resources = resources_by_precision[get_fastest_precision()]

    def generate_question(line: str, spares: int) -> None:
        resources.get_cloze.cache_clear()
        if any(isinstance(outcome, Question) for outcome in generate(line, Options(spares=spares), resources)):
            question_counts[spares] += 1

    for line in lines:
        durations["baseline"].append(measure_seconds(baseline, remove_marks(line)))
        for precision, precision_resources in resources_by_precision.items():
            durations[precision].append(measure_seconds(compute_pll, line, precision_resources))
        for spares in (0, 7):
            durations[spares].append(measure_seconds(generate_question, line, spares))
    baseline_seconds = sum(durations["baseline"])
    print(f"{len(lines)} {name} sentences: the baseline takes {baseline_seconds / len(lines):.2f} s")
    for precision in resources_by_precision:
        print(f"  PLL in {precision}: {baseline_seconds / sum(durations[precision]):.1f} times as fast")
    for spares in (0, 7):
        ratio = sum(durations[spares]) / baseline_seconds
        percentile_95 = np.percentile(np.divide(durations[spares], durations["baseline"]), 95)
        print(
            f"  A line with {spares} spares: {ratio:.2f} of the baseline, 95th percentile {percentile_95:.2f};",
            f"{question_counts[spares]} gave a question",
            flush=True,
        )


def compare_filter_decisions(fp32_resources: Resources, bf16_resources: Resources) -> None:
    """Print how often the PLL filter of CADGS decides the same in both precisions, on its first candidates."""
    method = METHODS["cadgs", "vocabulary"]
    equal_count = 0
    total_count = 0
    for line in load_marked_lines()[-COMPARED_SENTENCE_COUNT:]:
        target = find_marked_target(line, fp32_resources)
        fp32_context = DistractorContext(target, "vocabulary", Options(method="cadgs"), fp32_resources)
        bf16_context = DistractorContext(target, "vocabulary", Options(method="cadgs"), bf16_resources)
        ordered = method.sort_candidates(fp32_context, generate_candidates(fp32_context, method.criteria))
        candidates = list(ordered)[:COMPARED_CANDIDATE_COUNT]
        fp32_passed = {candidate.entry for candidate in filter_by_pll(fp32_context, candidates)}
        bf16_passed = {candidate.entry for candidate in filter_by_pll(bf16_context, candidates)}
        equal_count += len(candidates) - len(fp32_passed ^ bf16_passed)
        total_count += len(candidates)
    agreement = equal_count / total_count
    print(f"Filter decisions that are the same in bf16 as in fp32: {equal_count} of {total_count}, {agreement:.1%}")


if __name__ == "__main__":
    resources_by_precision = {
        precision: load_resources(precision) for precision in {get_fastest_precision(), torch.float32}
    }
    default_resources = resources_by_precision[get_fastest_precision()]
    baseline_name, score_baseline = load_baseline_scorer(
        ensure_model_directory(default_resources.model, default_resources.cache)
    )
    print(f"The baseline is {baseline_name}.")
    score_baseline("本を読む。")
    list(generate("雨が降ってきたので、【傘】をさしました。", Options(), default_resources))
    compare_with_baseline("usual", load_marked_lines()[:40], score_baseline, resources_by_precision)
    compare_with_baseline("short", load_marked_lines(10, 19)[:10], score_baseline, resources_by_precision)
    compare_with_baseline("long", sample_long_lines(6, default_resources), score_baseline, resources_by_precision)
    if len(resources_by_precision) > 1:
        compare_filter_decisions(resources_by_precision[torch.float32], default_resources)
