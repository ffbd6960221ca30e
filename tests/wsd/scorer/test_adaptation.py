import numpy as np

from fastsense.inventory import bundled
from fastsense.text.tokenizer import tokenize
from fastsense.wsd.scorer import adaptation
from fastsense.wsd.scorer.adaptation import adapt

TEXT = "The bank lent money to the company. "


def changes(scorer, texts, threads=1):
    return adapt(scorer, tokenize(texts), threads, lambda done: None).priors - scorer.priors


def test_priors_move_with_the_amount_of_text_and_within_bounds(scorer):
    bank = bundled().senses(bundled().find_entry("bank", 0))
    none, little, much = (changes(scorer, [TEXT] * count) for count in (0, 1, 3000))
    assert not none.any()
    assert 0 < np.ptp(little[bank]) < np.ptp(much[bank]) / 3
    assert much.min() > -0.41
    assert not much[bundled().senses(bundled().find_entry("plant", 0))].any()


def test_the_result_is_the_same_on_any_number_of_threads(scorer, news, monkeypatch):
    monkeypatch.setattr(adaptation, "SLICE_TOKENS", 500)
    assert changes(scorer, news[:20]).tobytes() == changes(scorer, news[:20], 3).tobytes()
