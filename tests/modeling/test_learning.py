"""The models learn from the image: held-out scenes cannot be described, nor asked about, without it."""

import re
from statistics import fmean

import pytest

from evaluation.tasks import TASKS
from tests.modeling.runs import Lab
from tests.modeling.scenes import COLORS, write_release


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learning")
    truth = write_release(folder / "release", captions_each=2, train=320, test=60)
    return Lab(folder, folder / "release"), truth


def test_show_tell_names_the_colours(scenes):
    lab, truth = scenes
    rows = lab.predict(lab.train("show-tell", epochs=10, batch_size=8))
    said = {row["image_id"]: set(re.findall("|".join(COLORS), row["caption"])) for row in rows}
    assert fmean(colors == {color for color, _ in truth[i]} for i, colors in said.items()) > 0.6


def test_vqa_lstm_answers_better_with_the_image(scenes):
    lab, _ = scenes

    def accuracy(inputs):
        lab.predict(lab.train("vqa-lstm", inputs, inputs=inputs, epochs=5, batch_size=16))
        return TASKS["vqa"].score(lab.release / "test/annotations.json", lab.folder / "results.json").scores["accuracy"]

    assert accuracy("both") > accuracy("question") + 15
