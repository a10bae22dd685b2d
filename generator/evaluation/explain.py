"""A report of each step that a method takes on one marked sentence."""

from collections.abc import Iterator

from generator.distractors.candidates import Candidate
from generator.distractors.methods.registry import METHODS
from generator.distractors.selection import select_distractors
from generator.errors import InputError
from generator.intake.document import parse_document
from generator.intake.markup import Sentence
from generator.model import DISTRACTOR_COUNT
from generator.options import Options
from generator.resources import Resources
from generator.targets.analysis import analyze_sentence
from generator.targets.cloze_target import locate_cloze_target

_SCORE_LABELS = {
    "confusable": "rank in the table of confusable words",
    "neighbour": "cosine of the neighbour whose row has it",
    "sound": "likeness of the readings",
    "likeness": "temptation",
    "similarity": "cosine",
    "spelling": "distance in corpus count",
    "contextual": "probability in the gap",
    "frequency": "distance in corpus count",
    "cooccurrence": "PMI, or PMI² where CADGS finds the context open",
}
_ASCENDING_SOURCES = ("confusable", "spelling", "frequency")


def explain_sentence(text: str, options: Options, resources: Resources) -> Iterator[str]:
    """Yield the lines of the report. Raise `InputError` unless `text` is one sentence with one marked word."""
    sentence, *other_items = parse_document(text, resources).items
    if other_items or not isinstance(sentence, Sentence) or len(sentence.marks) != 1:
        raise InputError("Give one sentence with one word in 【】.")
    [mark] = sentence.marks
    kind = options.kinds[0]
    if (options.method, kind) not in METHODS:
        raise InputError(f"The default method's {kind} questions give a reason with each option. Use `generate`.")
    analysis = analyze_sentence(sentence, mark, options, resources)
    selection = select_distractors(locate_cloze_target(analysis, mark), kind, options, resources)
    context = selection.context
    target = context.target

    yield f"Words: {' '.join(word.text for word in target.words)}"
    yield f"Key: {target.key.lemma} ({target.key.reading}), {target.word.part_of_speech}, {target.key.level}"
    yield f"Entropy: {context.cloze.compute_entropy():.2f} nats, so the context is {context.context_type}"
    yield f"Corpus: {resources.corpus_statistics.sentence_count:,} sentences"
    for source in selection.method.criteria:
        yield f"\n{source} ({_SCORE_LABELS.get(source, 'word score')})"
        candidates = [candidate for candidate in selection.candidates if source in candidate.sources]
        candidates.sort(key=lambda candidate: candidate.sources[source], reverse=source not in _ASCENDING_SOURCES)
        for rank, candidate in enumerate(candidates, start=1):
            outcome = _describe_outcome(candidate, selection.selected)
            yield f"{rank:4} {candidate.sources[source]:8.4g}  {candidate.text}  {outcome}"
    yield f"\nDistractors: {' / '.join(candidate.text for candidate in selection.selected[:DISTRACTOR_COUNT])}"


def _describe_outcome(candidate: Candidate, selected: list[Candidate]) -> str:
    if candidate.removed_by:
        return f"removed by {candidate.removed_by}: {candidate.filter_detail}"
    if candidate not in selected:
        return "not needed"
    role = "distractor" if selected.index(candidate) < DISTRACTOR_COUNT else "spare"
    return f"{role}: {candidate.filter_detail}" if candidate.filter_detail else role
