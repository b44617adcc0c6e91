"""Show and Tell: A Neural Image Caption Generator. Vinyals, Toshev, Bengio and Erhan, 2015.

    x[-1]  = CNN(I)            the image is shown once, in the place of a word
    x[t]   = W_e S[t]          S[0] is the start word
    p[t+1] = LSTM(x[t])
    L      = -sum over t of log p[t](S[t])

Shapes: B images, N captions, T words in all the captions, D image features, E embedding, H state, V vocabulary.
"""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from modeling.beam_search import State, beam_search
from modeling.models.base import Example, Model, Vocabularies
from modeling.models.image_encoder import ImageEncoder
from modeling.models.lstm import pack, remembering_lstm
from modeling.registry import ShowTellSettings
from modeling.vocabulary import END, START, Vocabulary, common_words

# Two departures from the paper. Without them the LSTM needs many more epochs before it heeds the image.
IMAGE_INPUT_SIZE = 0.5  # the image's embedding is held at this size, so that it cannot saturate the gates
IMAGE_MEMORY_GAIN = 5  # one step writes at most 1 into a cell, which the steps of the words would drown


class ShowTell(Model):
    def __init__(self, settings: ShowTellSettings, vocabularies: Vocabularies, feature_shape: tuple[int, ...]) -> None:
        super().__init__()
        self.settings = settings
        self.words = Vocabulary(vocabularies["words"])
        V, E, H = len(self.words), settings.embedding_size, settings.hidden_size
        self.cnn = ImageEncoder(feature_shape)
        self.embed_image = nn.Linear(self.cnn.size, E)
        nn.init.normal_(self.embed_image.weight, std=0.15)  # large, so that early, noisy steps do not scramble it
        self.embed_word = nn.Embedding(V, E)  # W_e
        self.lstm = remembering_lstm(E, H)
        self.next_word = nn.Linear(H, V)
        self.dropout = nn.Dropout(settings.dropout)

    @staticmethod
    def vocabularies(settings: ShowTellSettings, examples: Sequence[Example]) -> Vocabularies:
        return {"words": common_words((text for e in examples for text in e.references), settings.min_count)}

    def show(self, features: Tensor) -> State:
        """The LSTM's state after it has seen the image."""
        x = self.embed_image(self.dropout(self.cnn(features)))  # (B, D) -> (B, E)
        x = IMAGE_INPUT_SIZE * F.rms_norm(x, x.shape[1:])
        _, (h, c) = self.lstm(x[None])
        return h[0], IMAGE_MEMORY_GAIN * c[0]  # (B, H) each

    def loss(self, features: Tensor, examples: Sequence[Example]) -> Tensor:
        captions = [[START, *self.words.encode(text), END] for e in examples for text in e.references]  # N lists
        image_of = [i for i, e in enumerate(examples) for _ in e.references]  # (N,)
        pairs = pack([torch.tensor(S).unfold(0, 2, 1) for S in captions], features.device)  # each word and the next
        word, following = pairs.data.unbind(dim=1)  # (T,) each

        h, c = self.show(features)  # once for all of an image's captions
        x = self.dropout(self.embed_word(word))  # (T, E)
        m, _ = self.lstm(pairs._replace(data=x), (h[None, image_of], c[None, image_of]))  # (T, H)
        logits = self.next_word(self.dropout(m.data))  # (T, V)
        return F.cross_entropy(logits, following, label_smoothing=self.settings.label_smoothing)

    def tell(self, word: Tensor, state: State) -> tuple[Tensor, State]:
        """One step of writing: from the last word to the scores of the next."""
        h, c = state  # (N, H) each
        m, (h, c) = self.lstm(self.embed_word(word)[None], (h[None], c[None]))
        return self.next_word(m[0]), (h[0], c[0])  # (N, V)

    def predict(self, features: Tensor, prompts: Sequence[str]) -> list[str]:
        captions = beam_search(self.tell, self.show(features), self.settings.beam_size, self.settings.max_length)
        return [self.words.decode(caption) for caption in captions]
