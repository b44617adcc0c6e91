"""The models and their settings. This imports no torch, so that web processes can read it."""

from importlib.util import find_spec
from typing import Annotated, Literal

from msgspec import Meta

from evaluation.errors import InputError
from modeling import settings as s
from modeling.spec import ModelSpec

BACKBONES = {
    s.DEFAULT_BACKBONE: "DINOv2 small at 168 pixels, the default",
    "timm/resnet18.a1_in1k": "ResNet-18, the quickest pretrained one",
    "timm/resnet50.a1_in1k": "ResNet-50, an ImageNet classifier like those in the papers",
    s.PIXELS: "A small CNN trained from scratch: no download, but only for simple drawings",
}

QUICK = {"backbone": s.PIXELS, "patience": 0, "dropout": 0.0, "precision": "float32", "threads": 1}


class ShowTellSettings(s.CaptionerSettings, frozen=True, kw_only=True):
    learning_rate: s.LearningRate = 2e-3
    embedding_size: s.EmbeddingSize = 256
    hidden_size: s.HiddenSize = 512
    dropout: s.Dropout = 0.3


SHOW_TELL = ModelSpec(
    name="show-tell",
    task="captioning",
    summary="An LSTM reads the photo as if it were the first word, and writes the caption (Vinyals et al. 2015).",
    settings=ShowTellSettings,
    presets={
        "paper": {
            "backbone": "timm/resnet50.a1_in1k",
            "embedding_size": 512,
            "beam_size": 20,
            "label_smoothing": 0.0,
        },
        "quick": {
            **QUICK,
            "epochs": 14,
            "batch_size": 8,
            "learning_rate": 6e-3,
            "embedding_size": 96,
            "hidden_size": 96,
        },
    },
    network="modeling.models.show_tell:ShowTell",
)


class VqaLstmSettings(s.Settings, frozen=True, kw_only=True):
    batch_size: s.BatchSize = 64
    inputs: Annotated[Literal["both", "question", "image"], Meta(description="What the model may look at.")] = "both"
    answers: Annotated[int, Meta(description="How many of the commonest answers it can give.", ge=1, le=50_000)] = 1000
    min_count: s.MinCount = 2
    embedding_size: s.EmbeddingSize = 128
    hidden_size: s.HiddenSize = 128
    layers: Annotated[int, Meta(description="The LSTM's depth.", ge=1, le=4)] = 2
    joint_size: Annotated[int, Meta(description="The width where photo and question meet.", ge=8, le=4096)] = 256
    classifier_size: Annotated[int, Meta(description="The width of the classifier's layers.", ge=8, le=4096)] = 256
    dropout: s.Dropout = 0.3


VQA_LSTM = ModelSpec(
    name="vqa-lstm",
    task="vqa",
    summary="An LSTM reads the question, which is multiplied with the photo to choose an answer (Antol et al. 2015).",
    settings=VqaLstmSettings,
    presets={
        "paper": {
            "backbone": "timm/resnet50.a1_in1k",
            "learning_rate": 5e-4,
            "min_count": 1,
            "embedding_size": 300,
            "hidden_size": 512,
            "joint_size": 1024,
            "classifier_size": 1000,
            "dropout": 0.5,
        },
        "quick": {
            **QUICK,
            "epochs": 7,
            "batch_size": 16,
            "embedding_size": 32,
            "hidden_size": 32,
            "layers": 1,
            "joint_size": 128,
            "classifier_size": 128,
        },
    },
    network="modeling.models.vqa_lstm:VqaLstm",
)

MODELS: dict[str, ModelSpec] = {spec.name: spec for spec in (SHOW_TELL, VQA_LSTM)}


def find_model(name: str) -> ModelSpec:
    if name not in MODELS:
        raise InputError(f"There is no model '{name}'. The models: {', '.join(MODELS)}.")
    return MODELS[name]


def require_torch() -> None:
    """Check for the extra `train`, without importing it."""
    if missing := [name for name in ("torch", "timm", "transformers", "safetensors") if not find_spec(name)]:
        raise InputError(
            f'Models need {", ".join(missing)}. Install them with `pip install ".[train]"` in Stumper\'s checkout.'
        )
