"""The components that a method consists of. `selection.select_distractors` runs them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from generator.distractors.candidates import Candidate, DistractorContext
from generator.distractors.filters import Filter
from generator.distractors.generators import Criterion
from generator.lexicon.entry import Entry


def sort_round_robin(_context: DistractorContext, candidates: Sequence[Candidate]) -> Iterable[Candidate]:
    """Return each criterion's best candidate, then each one's second best, as the papers show them to their raters."""
    sources = dict.fromkeys(candidate.source for candidate in candidates)
    rankings = ([candidate for candidate in candidates if candidate.source == source] for source in sources)
    return filter(None, chain.from_iterable(zip_longest(*rankings)))


@dataclass(frozen=True, kw_only=True)
class Method:
    """The steps of a method, in the order in which they run."""

    # Lists the words that may be candidates. None allows every word of the corpus.
    list_pool: Callable[[DistractorContext], list[Entry]] | None = None
    criteria: Mapping[str, Criterion]
    filters: Mapping[str, Filter]
    sort_candidates: Callable[[DistractorContext, Sequence[Candidate]], Iterable[Candidate]] = sort_round_robin
    # Runs last and lazily, because it calls the language model.
    model_filter: Callable[[DistractorContext, Iterable[Candidate]], Iterator[Candidate]] | None = None
    # Runs instead of this method if it has enough candidates for the target.
    preferred: Method | None = None
