"""Features are extracted once for each image file and backbone, and then read by every run."""

import hashlib
import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from evaluation.errors import InputError
from evaluation.release import ReleaseFolder
from modeling.features.backbones import load_backbone, squashed
from modeling.features.store import FeatureStore
from modeling.hardware import best_device
from modeling.progress import Tick

VERSION = 1  # of the way that features are computed; a new one starts new stores
BATCH = 8


@dataclass(frozen=True)
class Features:
    array: np.ndarray
    rows: dict[int, int]  # by image id

    @property
    def shape(self) -> tuple[int, ...]:
        return self.array.shape[1:]

    def __getitem__(self, image_ids: Sequence[int]) -> torch.Tensor:
        batch = self.array[[self.rows[image_id] for image_id in image_ids]]
        return torch.from_numpy(batch).to(best_device()).float()  # (B, *shape)


class FeatureCache:
    """The features of some images of a release."""

    def __init__(self, cache: Path, backbone: str, release: ReleaseFolder, image_ids: Iterable[int]) -> None:
        self.backbone, self.release = backbone, release
        self.digests = {image_id: release.images[image_id].sha256 for image_id in image_ids}
        readable = re.sub(r"[^\w@.-]+", "-", backbone)[-60:]
        exact = hashlib.sha256(f"{VERSION} {backbone}".encode()).hexdigest()[:8]
        try:
            self.store = FeatureStore(cache / "features" / f"{readable}-{exact}")
        except OSError as error:
            raise InputError(f"Cannot keep features in {cache} ({error.strerror}). Choose another cache.") from error

    def missing(self) -> list[int]:
        """One image for each file that has no features yet."""
        return list({digest: i for i, digest in self.digests.items() if digest not in self.store.rows}.values())

    def share_missing(self) -> float:
        return len(self.missing()) / len(self.digests)

    def load(self, tick: Tick) -> Features:
        """Extract what is missing, and report the fraction of it that is done."""
        if missing := self.missing():
            self._extract(missing, tick)
        return Features(self.store.array(), {i: self.store.rows[digest] for i, digest in self.digests.items()})

    def _extract(self, missing: list[int], tick: Tick) -> None:
        backbone = load_backbone(self.backbone)
        batches = [missing[start : start + BATCH] for start in range(0, len(missing), BATCH)]
        random.Random().shuffle(batches)  # so that two processes share the work, and do not both do all of it
        done = 0
        for batch in batches:
            self.store.refresh()
            if todo := [i for i in batch if self.digests[i] not in self.store.rows]:
                pixels = np.stack([self._pixels(i, backbone.size) for i in todo]).transpose(0, 3, 1, 2)
                self.store.add([self.digests[i] for i in todo], backbone(pixels))
            done += len(batch)
            tick(done / len(missing), f"Extracting features: {done:,} of {len(missing):,} images")

    def _pixels(self, image_id: int, size: int) -> np.ndarray:
        path = self.release.image_path(image_id)
        try:
            content = path.read_bytes()
            # Other releases will trust these features, so they must come from the file that the digest names.
            if hashlib.sha256(content).hexdigest() != self.digests[image_id]:
                raise InputError(f"{path} has changed since the release was made. Export the release again.")
            return squashed(content, size)
        except OSError as error:
            raise InputError(f"Cannot read the image {path} ({error}). Export the release again.") from error
