"""CADGS: the method of Jiang and Lee with criteria that depend on the context, and a PLL filter."""

from functools import partial

from generator.distractors import generators
from generator.distractors.methods import jiang_lee
from generator.distractors.methods.base import Method
from generator.distractors.pll_filter import filter_by_pll

_COSINE_RANGES: generators.ScoreRanges = {"open": (0.4, 0.6), "closed": (0.5, 0.7)}

VOCABULARY_METHOD = Method(
    # In the order of the paper's ratings.
    criteria={
        "similarity": partial(generators.rank_by_similarity, ranges=_COSINE_RANGES),
        "spelling": generators.rank_by_spelling,
        "contextual": generators.rank_by_context,
        "frequency": generators.rank_by_frequency,
        "cooccurrence": partial(generators.rank_by_cooccurrence, by_context=True),
    },
    filters=jiang_lee.VOCABULARY_METHOD.filters,
    model_filter=filter_by_pll,
)
