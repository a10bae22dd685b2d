"""The baseline for the timings of the language model: the standard computation of one candidate's PLL."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import torch
import transformers


def load_baseline_scorer(model_directory: Path) -> tuple[str, Callable[[str], object]]:
    """Return a name and a PLL function: minicons if it is installed, else the same computation in transformers."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if find_spec("minicons"):
        from minicons.scorer import MaskedLMScorer

        minicons = MaskedLMScorer(str(model_directory), "cpu")
        minicons.tokenizer.batch_encode_plus = minicons.tokenizer.__call__  # removed in transformers 5
        return "minicons", lambda sentence: minicons.sequence_score([sentence], PLL_metric="within_word_l2r")

    tokenizer = transformers.AutoTokenizer.from_pretrained(model_directory)
    model = transformers.AutoModelForMaskedLM.from_pretrained(model_directory, dtype=torch.float32).eval()

    @torch.inference_mode()
    def score_sentence(sentence: str) -> object:
        ids = tokenizer(sentence, return_tensors="pt").input_ids
        rows = ids.repeat(ids.shape[1], 1).fill_diagonal_(tokenizer.mask_token_id)[1:-1]
        return model(rows).logits[:, 1:-1].diagonal().log_softmax(0)

    return "plain transformers", score_sentence
