from contextlib import suppress

import msgspec
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from evaluation.errors import InputError
from modeling import registry
from modeling.registry import MODELS, SHOW_TELL, VQA_LSTM


@pytest.mark.parametrize("spec", MODELS.values(), ids=MODELS)
@pytest.mark.parametrize("preset", ["", "paper", "quick"])
def test_every_preset_makes_a_network_that_predicts(spec, preset):
    settings = spec.resolve({"preset": preset})
    model = spec.load_network()(settings, {"words": ["dog"], "answers": ["dog"]}, (16,)).eval()
    assert settings.backbone in registry.BACKBONES
    assert set(model.predict(torch.ones(1, 16), ["?"])[0].split()) == {"dog"}


def test_a_setting_given_as_text_overrides_the_preset():
    settings = SHOW_TELL.resolve({"hidden_size": "32", "preset": "paper"})
    assert (settings.hidden_size, settings.embedding_size) == (32, 512)


@pytest.mark.parametrize(
    ("key", "value"),
    [("epochs", "0"), ("epochs", "1.5"), ("dropout", "nan"), ("inputs", "sound"), ("epoch", "1"), ("preset", "big")],
)
def test_a_bad_setting_is_named(key, value):
    with pytest.raises(InputError, match=key):
        VQA_LSTM.resolve({key: value})


@given(st.sampled_from(VQA_LSTM.settings.__struct_fields__), st.text() | st.floats().map(str) | st.integers().map(str))
def test_any_text_is_refused_or_survives_being_recorded(key, value):
    with suppress(InputError):
        settings = VQA_LSTM.resolve({key: value})
        assert msgspec.json.decode(msgspec.json.encode(settings), type=VQA_LSTM.settings) == settings


def test_without_torch_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setattr(registry, "find_spec", lambda name: name != "torch")
    with pytest.raises(InputError, match=r"need torch\..*\[train\]"):
        registry.require_torch()
