"""From an image's cached features to one vector."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class ImageEncoder(nn.Module):
    """Gives vectors of `size` numbers, L2-normalised and scaled so that a number is about 1 whatever the backbone."""

    def __init__(self, feature_shape: tuple[int, ...]) -> None:
        super().__init__()
        are_pixels = len(feature_shape) == 3
        self.cnn = SmallCnn() if are_pixels else nn.Identity()
        self.size = SmallCnn.size if are_pixels else feature_shape[0]

    def forward(self, features: Tensor) -> Tensor:
        return F.rms_norm(self.cnn(features), [self.size])  # (B, size)


class SmallCnn(nn.Module):
    """Learns from scratch what is in a simple drawing, and where."""

    channels = 48
    size = 3 * channels

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(_block(3, 16, 2), _block(16, 32, 2), _block(32, self.channels, 2))

    def forward(self, pixels: Tensor) -> Tensor:
        x = (pixels / 127.5 - 1).contiguous(memory_format=torch.channels_last)  # (B, 3, S, S)
        maps = self.layers(x)  # (B, C, G, G)
        what = maps.amax(dim=(2, 3))  # (B, C)
        place = torch.linspace(-1, 1, maps.shape[2], device=maps.device)  # (G,)
        across = (maps.amax(dim=2) * 2).softmax(dim=2) @ place  # (B, C)
        down = (maps.amax(dim=3) * 2).softmax(dim=2) @ place  # (B, C)
        return torch.cat([what - what.mean(dim=1, keepdim=True), across, down], dim=1)  # (B, 3C)


def _block(inputs: int, outputs: int, stride: int) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU())
