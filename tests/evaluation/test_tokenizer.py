import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.sentences import Sentences
from evaluation.tokenizer import lexed_line, tokenize, tokenize_line


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("A man's dog can't sit.", "a man 's dog ca n't sit"),
        ("A cat (black-and-white), and/or a dog!", "a cat -lrb- black-and-white -rrb- and/or a dog"),
        ("It costs $5.50 at 10:30 in the U.S.", "it costs $ 5.50 at 10:30 in the u.s."),
        ("**Wow**!! :)", "** wow ** !! :-rrb-"),
        ("“Café” — £5 &amp; ½…", "café # 5 & 1/2"),
        ("We cannot, they're gonna", "we can not they 're gon na"),
        (" . ", ""),
    ],
)
def test_examples(text, tokens):
    assert tokenize(text) == tokens.split()


WORDS = st.sampled_from(["a", "A", "Dog", "no", "st", "etc", "cannot", "t-shirt", "it's", "Wash", "The", "pty", "x"])


@given(st.lists(st.tuples(WORDS, st.sampled_from([" ", " ", ", ", ",", ".", ". ", "  ", "\n", ""])), max_size=6))
def test_the_fast_path_agrees_with_the_rules(pieces):
    text = "".join(word + gap for word, gap in pieces)
    assert tokenize_line(text) == lexed_line(text)


@given(st.text())
def test_any_text_gives_one_line_of_tokens(text):
    assert len(tokenize_line(text).splitlines()) <= 1
    assert "" not in tokenize(text)


@given(st.lists(st.text("aB. ,'s1\n\xa0"), min_size=1, max_size=5))
def test_many_texts_at_once(texts):
    assert Sentences.tokenized(texts).lines() == list(map(tokenize_line, texts))
