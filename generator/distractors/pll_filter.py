"""CADGS's PLL filter: the sentence must have a lower pseudo-log-likelihood with a distractor than with the key."""

from collections.abc import Iterable, Iterator

from generator.distractors.candidates import Candidate, DistractorContext
from generator.model import Context

_THRESHOLD_OFFSETS: dict[Context, float] = {"open": 1.25, "closed": 0.5}  # nats


def filter_by_pll(context: DistractorContext, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """Yield, in order, the `candidates` whose PLL is below the threshold. Scoring is lazy."""
    target = context.target
    [key_score] = context.cloze.score_fillers([target.format_standard_spelling(target.key)])
    threshold = key_score.total - _THRESHOLD_OFFSETS[context.context_type]
    for candidate in candidates:
        [score] = context.cloze.score_fillers([target.format_standard_spelling(candidate.entry)])
        candidate.filter_detail = f"PLL {score.total:.2f}, threshold {threshold:.2f}"
        if score.total < threshold:
            yield candidate
        else:
            candidate.removed_by = "pll"
