"""The settings that models share. A model gives one another default by declaring it again, with the type from here."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

PIXELS = "pixels"
DEFAULT_BACKBONE = "facebook/dinov2-small@168"

Backbone = Annotated[str, Meta(description="What turns a photo into features.", min_length=1)]
Epochs = Annotated[int, Meta(description="The most passes over the training split.", ge=1, le=1000)]
BatchSize = Annotated[int, Meta(description="Photos or questions in one step.", ge=1, le=4096)]
LearningRate = Annotated[float, Meta(description="AdamW's highest step size; it then falls to 0.", ge=1e-6, le=1)]
WeightDecay = Annotated[float, Meta(description="AdamW's weight decay.", ge=0, le=10)]
Patience = Annotated[
    int,
    Meta(description="Stop after this many epochs without a better validation score; 0 never stops.", ge=0, le=1000),
]
Precision = Annotated[
    Literal["mixed", "float32"], Meta(description="Mixed trains in bfloat16 where the hardware is faster at it.")
]
Threads = Annotated[int, Meta(description="CPU threads to train on; 0 is one for each core.", ge=0, le=256)]
Seed = Annotated[int, Meta(description="On one CPU, the same seed and settings give the same run.", ge=0, le=2**32 - 1)]

EmbeddingSize = Annotated[int, Meta(description="The width of a word embedding.", ge=8, le=4096)]
HiddenSize = Annotated[int, Meta(description="The width of the LSTM's state.", ge=8, le=4096)]
Dropout = Annotated[float, Meta(description="The share of units dropped in training.", ge=0, le=0.9)]
MinCount = Annotated[
    int, Meta(description="Words seen fewer times are dropped, unless they are among the 100 commonest.", ge=1, le=1000)
]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What the trainer reads."""

    backbone: Backbone = DEFAULT_BACKBONE
    epochs: Epochs = 10
    batch_size: BatchSize = 20
    learning_rate: LearningRate = 3e-3
    weight_decay: WeightDecay = 0.1
    patience: Patience = 5
    precision: Precision = "mixed"
    threads: Threads = 0
    seed: Seed = 0


class CaptionerSettings(Settings, frozen=True, kw_only=True):
    """What every model that writes captions word by word has."""

    min_count: MinCount = 5
    max_length: Annotated[int, Meta(description="The most words in a generated caption.", ge=1, le=200)] = 20
    beam_size: Annotated[int, Meta(description="Captions kept at each step of the search.", ge=1, le=50)] = 3
    label_smoothing: Annotated[float, Meta(description="Probability moved off the true word.", ge=0, le=0.5)] = 0.1
