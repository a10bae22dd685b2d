import math

import pytest
import torch
import transformers

from generator.distractors.ambiguity import load_ambiguity_weights
from generator.errors import ResourceError
from generator.evaluation.datasets import load_shipped_items
from generator.evaluation.training.fit_vocabulary import find_cloze_targets, fit_ambiguity
from generator.language_model.cloze import Cloze
from generator.language_model.download import ensure_model_directory
from generator.language_model.scorer import load_scorer
from generator.options import Options
from generator.pipeline import generate
from generator.resources import Resources
from generator.storage.weights import get_refitted_path

SPECIAL_TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
SUBWORDS = ["水", "を", "飲", "##む", "##茶", "麦", "。"]


@pytest.fixture(scope="module")
def tiny_model(tmp_path_factory):
    """A Tohoku-style tokenizer, which returns no offsets, and a model that gives subword n the odds n."""
    model_directory = tmp_path_factory.mktemp("model")
    (model_directory / "vocab.txt").write_text("\n".join(SPECIAL_TOKENS + SUBWORDS), encoding="utf-8")
    transformers.BertJapaneseTokenizer(
        str(model_directory / "vocab.txt"), word_tokenizer_type="mecab", mecab_kwargs={"mecab_dic": "unidic_lite"}
    ).save_pretrained(model_directory)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    model = transformers.BertForMaskedLM(transformers.BertConfig(vocab_size=len(SPECIAL_TOKENS + SUBWORDS), **sizes))
    with torch.no_grad():
        model.get_output_embeddings().weight.zero_()
        model.get_output_embeddings().bias[len(SPECIAL_TOKENS) :] = torch.arange(1, len(SUBWORDS) + 1).log()
    model.save_pretrained(model_directory)
    return model_directory


def test_pll_matches_a_manual_calculation(tiny_model):
    # The odds 1 to 7 add up to 28. 麦茶 is subwords 6 and 5; を飲む。 is subwords 2, 3, 4 and 7.
    [score] = Cloze(load_scorer(tiny_model, tiny_model, torch.float32), [], ["を", "飲む", "。"]).score_fillers(
        ["麦茶"]
    )
    assert (score.gap, score.after) == pytest.approx((math.log(6 * 5 / 28**2), math.log(2 * 3 * 4 * 7 / 28**4)))


def test_another_model_requires_refitted_weights(resources):
    other_resources = Resources(model="google-bert/bert-base-multilingual-cased")
    line = "日本の首都は【東京】です。"
    with pytest.raises(ResourceError, match="anaume refit"):
        list(generate(line, Options(spares=0), other_resources))
    [question] = generate(line, Options(spares=0, method="cadgs"), other_resources)
    assert question.answer == "東京"

    fitted = fit_ambiguity(find_cloze_targets(load_shipped_items("fit.tsv")[:6], other_resources), other_resources)
    file = get_refitted_path("risk", fitted.fitted_to)
    file.parent.mkdir()
    file.write_bytes(fitted.encode())
    assert load_ambiguity_weights(other_resources) == fitted != load_ambiguity_weights(resources)


def test_a_missing_model_raises_resource_error(tmp_path):
    with pytest.raises(ResourceError, match="ANAUME_MODEL"):
        ensure_model_directory("no/such/directory", tmp_path)
