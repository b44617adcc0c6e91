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
    """Learns from scratch what is in a simple drawing, and where.

    Colours and outlines take separate paths: given both, a small network learns the colours and ignores the shapes.
    """

    channels = 32
    size = 6 * channels

    def __init__(self) -> None:
        super().__init__()
        C = self.channels
        self.colors = nn.Sequential(nn.AvgPool2d(4), _block(3, C, kernel=1), _block(C, C, kernel=1))
        self.shapes = nn.Sequential(_block(1, 8, stride=2), _block(8, 16, stride=2), _block(16, C))

    def forward(self, pixels: Tensor) -> Tensor:
        x = (pixels / 127.5 - 1).contiguous(memory_format=torch.channels_last)  # (B, 3, S, S)
        outlines = (3 * (x.diff(dim=2)[..., 1:].abs() + x.diff(dim=3)[..., 1:, :].abs()).amax(1, keepdim=True)).tanh()
        return torch.cat([*_what_and_where(self.colors(x)), *_what_and_where(self.shapes(outlines))], dim=1)  # (B, 6C)


def _block(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding=kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


def _what_and_where(maps: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """How strongly each of the (B, C, G, G) maps responds, and about where, across and down. (B, C) each."""
    what = maps.amax(dim=(2, 3))
    place = torch.linspace(-1, 1, maps.shape[2], device=maps.device)  # (G,)
    across = (2 * maps.amax(dim=2)).softmax(dim=2) @ place
    down = (2 * maps.amax(dim=3)).softmax(dim=2) @ place
    return what - what.mean(dim=1, keepdim=True), across, down
