from itertools import product

import torch
from hypothesis import given
from hypothesis import strategies as st

from modeling.beam_search import beam_search
from modeling.models.base import Example
from modeling.models.show_tell import ShowTell
from modeling.registry import SHOW_TELL
from modeling.vocabulary import END, START

WORDS, STATES = (3, 4, 5), 11
seeds, lengths = st.integers(0, 10_000), st.integers(1, 4)


def random_language(seed):
    """The next word depends on a hash of the image and of all the words before."""
    table = 2 * torch.randn(STATES, 6, generator=torch.Generator().manual_seed(seed))

    def step(words, state):
        hashed = (3 * state[0] + words) % STATES
        return table[hashed], (hashed,)

    return step


def log_probability(step, state, caption):
    total = 0.0
    for word, following in zip([START, *caption], [*caption, END], strict=True):
        logits, state = step(torch.tensor([word]), state)
        total += logits.log_softmax(dim=1)[0, following].item()
    return total


@given(seeds, st.integers(1, 3))
def test_a_wide_beam_finds_the_likeliest_caption(seed, max_length):
    step, images = random_language(seed), torch.arange(2)
    every = [caption for n in range(1, max_length + 1) for caption in product(WORDS, repeat=n)]
    for image, found in zip(images[:, None], beam_search(step, (images,), 40, max_length), strict=True):
        assert log_probability(step, (image,), found) > max(log_probability(step, (image,), c) for c in every) - 1e-4


@given(seeds, st.integers(1, 8), lengths)
def test_an_image_gets_the_same_plain_words_alone_and_in_a_batch(seed, width, max_length):
    step, images = random_language(seed), torch.arange(4)
    together = beam_search(step, (images,), width, max_length)
    assert together == [beam_search(step, (image,), width, max_length)[0] for image in images[:, None]]
    assert all(1 <= len(caption) <= max_length and set(caption) <= set(WORDS) for caption in together)


@given(st.lists(st.lists(st.lists(st.sampled_from(WORDS), max_size=4), min_size=1, max_size=3), min_size=1, max_size=3))
def test_show_tell_is_trained_on_the_probabilities_that_it_writes_with(captions_by_image):
    torch.manual_seed(0)
    settings = SHOW_TELL.resolve({"embedding_size": 8, "hidden_size": 8, "label_smoothing": 0})
    model = ShowTell(settings, {"words": ["red", "dog", "runs"]}, (5,)).eval()
    features = torch.randn(len(captions_by_image), 5)
    examples = [Example(0, "", [model.words.decode(c) for c in captions]) for captions in captions_by_image]

    pairs = [(x, c) for x, captions in zip(features[:, None], captions_by_image, strict=True) for c in captions]
    total = sum(log_probability(model.tell, model.show(x), c) for x, c in pairs)
    assert abs(model.loss(features, examples).item() + total / sum(len(c) + 1 for _, c in pairs)) < 1e-5
