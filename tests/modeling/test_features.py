import hashlib
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from evaluation.errors import InputError
from evaluation.release import ReleaseFolder
from modeling.features.backbones import load_backbone
from modeling.features.cache import FeatureCache
from modeling.features.store import FeatureStore
from modeling.settings import DEFAULT_BACKBONE


def digest(number):
    return hashlib.sha256(bytes([number])).hexdigest()


def add(store, numbers):
    store.add([digest(n) for n in numbers], np.array([[n, -n] for n in numbers], np.float16))


def assert_holds(folder, numbers):
    store = FeatureStore(folder)
    assert {key: store.array()[row].tolist() for key, row in store.rows.items()} == {
        digest(n): [n, -n] for n in numbers
    }


def features(lab, backbone="pixels"):
    return FeatureCache(lab.cache, backbone, ReleaseFolder.open(lab.release), [1, 2]).load(lambda *_: None)[[1, 2]]


@settings(max_examples=30)
@given(st.lists(st.tuples(st.lists(st.integers(0, 9), min_size=1), st.binary(max_size=31)), min_size=1, max_size=4))
def test_the_store_keeps_each_row_whatever_killed_writers_left(writes):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for numbers, tail in writes:
            add(FeatureStore(folder), numbers)
            for path in folder.glob("*.bin"):
                path.write_bytes(path.read_bytes() + tail)
        assert_holds(folder, [n for numbers, _ in writes for n in numbers])


def test_writers_can_share_a_store(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: add(FeatureStore(tmp_path), range(n, n + 5)), range(20)))
    assert_holds(tmp_path, range(24))


def test_features_are_extracted_once_for_each_backbone(lab):
    first = features(lab)
    shutil.rmtree(lab.release / "images")
    assert torch.equal(features(lab), first)
    with pytest.raises(InputError, match="Cannot read the image"):
        features(lab, "pixels@32")


def test_a_changed_image_never_enters_the_cache(lab):
    shutil.copy(lab.release / "images/3.jpg", lab.release / "images/1.jpg")
    with pytest.raises(InputError, match=r"1\.jpg has changed"):
        features(lab)


def test_a_cache_that_cannot_be_written_is_named(lab):
    lab.cache.touch()
    with pytest.raises(InputError, match="Cannot keep features in"):
        features(lab)


@pytest.mark.parametrize("size", ["0", "big", "99999"])
def test_a_bad_size_is_refused(size):
    with pytest.raises(InputError, match="from 16 to 1024"):
        load_backbone(f"pixels@{size}")


def test_a_folder_is_a_backbone_only_if_it_needs_no_unpickling(lab):
    import transformers

    folder = lab.folder / "vit"
    sizes = {"hidden_size": 12, "num_hidden_layers": 1, "intermediate_size": 8, "image_size": 32}
    network = transformers.ViTModel(transformers.ViTConfig(**sizes))
    network.save_pretrained(folder)
    transformers.ViTImageProcessor(size={"height": 32, "width": 32}).save_pretrained(folder)
    assert len(lab.predict(lab.train(backbone=str(folder)))) == 4

    (folder / "model.safetensors").unlink()
    torch.save(network.state_dict(), folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="safetensors"):
        load_backbone(str(folder))


@pytest.mark.parametrize("name", [DEFAULT_BACKBONE, "timm/resnet18.a1_in1k"])
def test_a_pretrained_backbone_recognises_mirrored_photos(real_data, name):
    backbone = load_backbone(name)
    paths = sorted((real_data / "flickr8k/Flicker8k_Dataset").iterdir())[:6]
    pixels = np.stack([Image.open(path).resize((backbone.size,) * 2) for path in paths]).transpose(0, 3, 1, 2)
    plain, mirrored = (torch.from_numpy(backbone(x)).float() for x in (pixels, pixels[..., ::-1].copy()))
    assert torch.cdist(plain, mirrored).argmin(dim=1).tolist() == list(range(6))
