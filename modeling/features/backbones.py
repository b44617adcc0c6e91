"""Backbones turn photos into the arrays that are cached. They are named MODEL or MODEL@SIZE."""

import io
from typing import Protocol

import numpy as np
import torch
from PIL import Image, ImageOps

from evaluation.errors import InputError
from modeling.hardware import best_device, mixed_precision
from modeling.settings import PIXELS


class Backbone(Protocol):
    size: int  # photos are squashed to size x size, because a crop could cut off what a caption speaks of

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        """One array for each photo in `pixels`, which is uint8 and (B, 3, size, size)."""


class Pixels:
    """Keeps the small photo itself, for a CNN that is trained with the model."""

    def __init__(self, size: int | None) -> None:
        self.size = size or 64

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        return pixels


class Pretrained:
    """The pooled output of a frozen timm or transformers model, from the Hugging Face Hub or a folder."""

    def __init__(self, name: str, size: int | None) -> None:
        import transformers  # takes seconds, which a run on cached features need not spend

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        model, loading = transformers.AutoModel.from_pretrained(
            name, use_safetensors=True, trust_remote_code=False, dtype=torch.float32, output_loading_info=True
        )
        if loading["missing_keys"]:
            raise ValueError(f"its weights lack {min(loading['missing_keys'])}")
        if model.config.model_type == "timm_wrapper":
            inputs = model.config.pretrained_cfg
            mean, std, own_size = inputs["mean"], inputs["std"], inputs["input_size"][-1]
        else:
            inputs = transformers.AutoImageProcessor.from_pretrained(name, trust_remote_code=False).to_dict()
            sides = inputs.get("crop_size") or inputs["size"]
            mean, std, own_size = inputs["image_mean"], inputs["image_std"], max(filter(None, sides.values()))
        self.size = size or own_size
        self.device = best_device()
        self.model = getattr(model, "vision_model", model).to(self.device).eval()
        self.mean, self.std = torch.tensor([mean, std], device=self.device).view(2, 3, 1, 1)

    @torch.inference_mode()
    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        x = (torch.from_numpy(pixels).to(self.device) / 255 - self.mean) / self.std
        with mixed_precision():
            return self.model(pixel_values=x).pooler_output.flatten(1).half().cpu().numpy()  # (B, D)


def squashed(photo: bytes, size: int) -> np.ndarray:
    image = ImageOps.exif_transpose(Image.open(io.BytesIO(photo))).convert("RGB")
    return np.asarray(image.resize((size, size), Image.Resampling.BICUBIC))  # (size, size, 3)


def _size(text: str) -> int:
    if not (text.isdecimal() and 16 <= int(text) <= 1024):
        raise ValueError("the size after @ must be from 16 to 1024 pixels.")
    return int(text)


def load_backbone(name: str) -> Backbone:
    model, _, side = name.partition("@")
    try:
        size = _size(side) if side else None
        backbone = Pixels(size) if model == PIXELS else Pretrained(model, size)
        backbone(np.zeros((1, 3, backbone.size, backbone.size), np.uint8))  # not every model takes every size
    except (OSError, ValueError, RuntimeError, AssertionError, AttributeError, KeyError, TypeError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Cannot use the backbone '{name}': {reason}\nName an image model with safetensors weights, such as "
            f"timm/resnet18.a1_in1k, or set backbone={PIXELS}, which needs no download."
        ) from error
    return backbone
