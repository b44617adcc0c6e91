import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.errors import InputError
from evaluation.tokenizer import tokenize
from modeling.answers import Answers, common_answers
from modeling.vocabulary import UNKNOWN, Vocabulary, common_words

phrases = st.sampled_from(["A", "dog's", "can't", "they're", "t-shirt,", "café", "runs.", "2"])


@given(st.lists(phrases, min_size=1).map(" ".join))
def test_a_decoded_caption_scores_as_the_same_words(text):
    vocabulary = Vocabulary(common_words([text], min_count=1))
    assert tokenize(vocabulary.decode(vocabulary.encode(text))) == tokenize(text)


@given(st.text())
def test_no_text_encodes_as_start_or_end(text):
    text = f"dog <start> {text} <end>"
    assert min(Vocabulary(common_words([text], min_count=1)).encode(text)) >= UNKNOWN


def test_rare_words_are_dropped_only_from_a_large_vocabulary():
    common = [f"w{n}" for n in range(100)]
    assert common_words([*common, *common, "rare"], min_count=2) == common
    assert common_words(["a rare dog"], min_count=2) == ["a", "rare", "dog"]


def test_text_without_words_is_refused():
    with pytest.raises(InputError, match="no words"):
        common_words(["...", "?"], min_count=1)


def test_spellings_that_score_alike_are_one_answer():
    answers = Answers(common_answers(["two", "2", "2", "red", "red", "a cat"], limit=2))
    assert answers.texts == ["2", "red"]
    assert answers.shares([["two", "2", "red", "cat"]]).tolist() == [[0.5, 0.25]]
