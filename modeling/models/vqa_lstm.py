"""VQA: Visual Question Answering. Antol et al., 2015: the model "deeper LSTM Q + norm I".

The image and the question each become a vector. Their element-wise product is classified into the commonest answers.

Shapes: B questions, T words in all of them, D image features, E embedding, H state, L layers, J joint, A answers.
"""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from modeling.answers import Answers, common_answers
from modeling.models.base import Example, Model, Vocabularies
from modeling.models.image_encoder import ImageEncoder
from modeling.models.lstm import pack, remembering_lstm
from modeling.registry import VqaLstmSettings
from modeling.vocabulary import UNKNOWN, Vocabulary, common_words


class VqaLstm(Model):
    def __init__(self, settings: VqaLstmSettings, vocabularies: Vocabularies, feature_shape: tuple[int, ...]) -> None:
        super().__init__()
        self.settings = settings
        self.words = Vocabulary(vocabularies["words"])
        self.answers = Answers(vocabularies["answers"])
        E, H, L = settings.embedding_size, settings.hidden_size, settings.layers
        J, C, p = settings.joint_size, settings.classifier_size, settings.dropout
        self.cnn = ImageEncoder(feature_shape)
        self.embed_image = _layer(self.cnn.size, J, p)
        nn.init.ones_(self.embed_image.get_parameter("1.bias"))  # the product starts out as the question, not as noise
        self.embed_word = nn.Sequential(nn.Embedding(len(self.words), E), nn.Tanh())
        self.lstm = remembering_lstm(E, H, L)
        self.embed_question = _layer(2 * L * H, J, p)
        self.classify = nn.Sequential(_layer(J, C, p), nn.Dropout(p), nn.Linear(C, len(self.answers)))

    @staticmethod
    def vocabularies(settings: VqaLstmSettings, examples: Sequence[Example]) -> Vocabularies:
        return {
            "words": common_words((e.prompt for e in examples), settings.min_count),
            "answers": common_answers((text for e in examples for text in e.references), settings.answers),
        }

    def image(self, features: Tensor) -> Tensor:
        return self.embed_image(self.cnn(features))  # (B, D) -> (B, J)

    def question(self, questions: Sequence[str], device: torch.device) -> Tensor:
        words = pack([torch.tensor(self.words.encode(text) or [UNKNOWN]) for text in questions], device)  # (T,)
        _, (h, c) = self.lstm(words._replace(data=self.embed_word(words.data)))  # (L, B, H) each
        return self.embed_question(torch.cat([*h, *c], dim=1))  # (B, 2LH) -> (B, J)

    def forward(self, features: Tensor, questions: Sequence[str]) -> Tensor:
        match self.settings.inputs:
            case "both":
                joint = self.image(features) * self.question(questions, features.device)  # (B, J)
            case "question":
                joint = self.question(questions, features.device)
            case "image":
                joint = self.image(features)
        return self.classify(joint)  # (B, A)

    def loss(self, features: Tensor, examples: Sequence[Example]) -> Tensor:
        logits = self(features, [e.prompt for e in examples])  # (B, A)
        shares = self.answers.shares([e.references for e in examples])  # (B, A)
        return F.cross_entropy(logits, shares.to(logits.device))

    def predict(self, features: Tensor, prompts: Sequence[str]) -> list[str]:
        return [self.answers.texts[i] for i in self(features, prompts).argmax(dim=1).tolist()]


def _layer(inputs: int, outputs: int, dropout: float) -> nn.Module:
    return nn.Sequential(nn.Dropout(dropout), nn.Linear(inputs, outputs), nn.Tanh())
