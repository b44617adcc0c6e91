"""A trained run that stays loaded, and takes one photo at a time."""

from functools import cache
from pathlib import Path

import torch

from modeling.features.backbones import load_backbone, squashed
from modeling.hardware import best_device, using_threads
from modeling.run_folder import RunFolder

shared_backbone = cache(load_backbone)


class LiveRun:
    def __init__(self, run: Path) -> None:
        folder = RunFolder(run)
        self.model = folder.trained_model()
        with using_threads(1):
            self.backbone = shared_backbone(folder.read_record().settings["backbone"])

    @torch.inference_mode()
    def __call__(self, photo: bytes, prompt: str) -> str:
        with using_threads(1):  # a second one would wait for a core that training has
            pixels = squashed(photo, self.backbone.size).transpose(2, 0, 1)[None].copy()  # (1, 3, size, size)
            features = torch.from_numpy(self.backbone(pixels)).to(best_device()).float()
            return self.model.predict(features, [prompt])[0]
