import platform

import pytest
import torch
import transformers

from generator.corpus.sources import load_starter_sentences
from generator.errors import ResourceError
from generator.language_model.backends.huggingface import TransformersBackend
from generator.language_model.cloze import Cloze, Scope
from generator.language_model.download import ensure_model_directory
from generator.language_model.scorer import MaskedLmScorer, get_fastest_precision, load_scorer

BEFORE, AFTER = ["冷たい", "麦茶", "を"], ["、", "昼寝", "を", "した", "。"]
# XLM-R's subwords, grouped by word, so that the reference shares no code with the scorer.
SUBWORDS_BEFORE = [["▁"], ["冷", "たい"], ["麦", "茶"], ["を"]]
SUBWORDS_AFTER = [["、"], ["昼", "寝"], ["をした"], ["。"]]
FILLERS = {"飲んで": ["飲んで"], "洗って": ["洗", "って"], "沸かして": ["沸", "か", "して"]}


@pytest.fixture(scope="module")
def reference_scores(resources):
    """The PLL-word-l2r of each filler, computed as in the paper: fp32, all logits, one sentence at a time."""
    model_directory = ensure_model_directory(resources.model, resources.cache)
    tokenizer = transformers.AutoTokenizer.from_pretrained(model_directory)
    model = transformers.AutoModelForMaskedLM.from_pretrained(model_directory, dtype=torch.float32).eval()

    def compute_pll(words):
        ids = tokenizer.convert_tokens_to_ids(["<s>", *(subword for word in words for subword in word), "</s>"])
        total, start = 0.0, 2  # after <s> and the tokenizer's own space
        for word in words[1:]:
            end = start + len(word)
            for position in range(start, end):
                masked = [*ids[:position], *[tokenizer.mask_token_id] * (end - position), *ids[end:]]
                with torch.inference_mode():
                    total += model(torch.tensor([masked])).logits[0, position].log_softmax(-1)[ids[position]].item()
            start = end
        return total

    return [compute_pll([*SUBWORDS_BEFORE, subwords, *SUBWORDS_AFTER]) for subwords in FILLERS.values()]


@pytest.mark.parametrize(("precision", "tolerance"), [(torch.float32, 0.5), (torch.bfloat16, 1.0)])
def test_optimized_scores_match_the_reference_fp32_pll(resources, reference_scores, precision, tolerance):
    if precision not in (torch.float32, get_fastest_precision()):
        pytest.skip("this machine does not compute in bf16")
    scorer = load_scorer(ensure_model_directory(resources.model, resources.cache), resources.cache, precision)
    scores = [score.total for score in Cloze(scorer, BEFORE, AFTER).score_fillers(list(FILLERS))]
    assert scores == pytest.approx(reference_scores, abs=tolerance)


def test_a_score_does_not_depend_on_its_batch(resources):
    [alone] = Cloze(resources.scorer, BEFORE, AFTER).score_fillers(["洗って"])
    _, batched, _ = Cloze(resources.scorer, BEFORE, AFTER).score_fillers(list(FILLERS))
    is_exact = platform.machine() == "x86_64" and not torch.cuda.is_available()
    assert alone.total == pytest.approx(batched.total, abs=0 if is_exact else 0.3)


def test_pruned_and_unpruned_models_give_the_same_output(resources):
    model_directory = ensure_model_directory(resources.model, resources.cache)
    scorers = (
        load_scorer(model_directory, resources.cache, torch.float32),
        MaskedLmScorer(TransformersBackend(model_directory, torch.float32)),
    )
    assert len({scorer.fingerprint for scorer in scorers}) == 1
    for text in ("Ｔシャツを1,000円で𠮟られた。", "ﾃﾚﾋﾞ　と the end", *load_starter_sentences()[::100]):
        pruned, unpruned = (
            [subword.text for subword in scorer.tokenize(text, opens_sentence=False)] for scorer in scorers
        )
        assert pruned == unpruned
    pruned, unpruned = (Cloze(scorer, BEFORE, AFTER, ("暑い。", "")) for scorer in scorers)
    assert pruned.get_hidden_states(list(FILLERS)) == pytest.approx(
        unpruned.get_hidden_states(list(FILLERS)), abs=0.001
    )
    assert pruned.compute_entropy() == pytest.approx(unpruned.compute_entropy(), abs=0.001)


def test_skipped_queries_do_not_change_results(resources):
    groups = [["かんで", "噛んで"], ["のんで", "飲んで", "呑んで"], ["わかして", "沸かして", "湧かして"], ["ぬぬぬぬ"]]
    words = [word for group in groups for word in group]
    scores = Cloze(resources.scorer, BEFORE, AFTER).score_fillers(words, Scope.GAP)
    gap_scores = {word: score.gap for word, score in zip(words, scores, strict=True)}
    assert Cloze(resources.scorer, BEFORE, AFTER).choose_spellings(groups) == [
        max(group, key=gap_scores.get) for group in groups
    ]
    clamped = Cloze(resources.scorer, BEFORE, AFTER).score_in_gap(words, -10)
    assert clamped == pytest.approx([max(score, -10) for score in gap_scores.values()], abs=0.3)


def test_entropy_is_lower_for_a_constrained_gap(resources):
    constrained = Cloze(resources.scorer, ["日本", "の", "首都", "は"], ["です", "。"])
    unconstrained = Cloze(resources.scorer, ["私", "は"], ["が", "好き", "です", "。"])
    assert constrained.compute_entropy() < 4.5 < unconstrained.compute_entropy()
    assert constrained.predict_fillers(1)[0][0] == "東京"


def test_input_text_is_never_tokenized_as_a_special_token(resources):
    subwords = resources.scorer.tokenize("これは<mask>です", opens_sentence=False)
    assert resources.scorer.mask_id not in [subword.id for subword in subwords]


def test_an_unusable_gpu_is_reported_as_a_gpu_error(resources, monkeypatch):
    def raise_out_of_memory(_model):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.nn.Module, "cuda", raise_out_of_memory)
    with pytest.raises(ResourceError, match=r"The GPU .*OutOfMemoryError.*CUDA_VISIBLE_DEVICES"):
        load_scorer(ensure_model_directory(resources.model, resources.cache), resources.cache)


def test_a_directory_without_a_model_raises_resource_error(tmp_path):
    with pytest.raises(ResourceError, match="ANAUME_MODEL"):
        load_scorer(tmp_path, tmp_path)
