"""A trained run's outputs for one split of a release."""

from collections.abc import Sequence
from pathlib import Path

import torch

from evaluation.errors import InputError
from evaluation.release import ReleaseFolder
from evaluation.tasks import TASKS
from evaluation.tasks.base import Item
from modeling.features.cache import FeatureCache, Features
from modeling.hardware import explain_out_of_memory
from modeling.models.base import Model
from modeling.progress import Progress, Report, Tick, stage
from modeling.registry import find_model
from modeling.releases import check_unchanged
from modeling.run_folder import RunFolder

BATCH = 100


@explain_out_of_memory("Predict on a machine with more, or train with a lower beam_size or smaller sizes.")
def predict(run: Path, release: Path, split: str, out: Path, cache: Path, report: Report = lambda _: None) -> None:
    """Write the task's official results file to `out`. The split's references are not read."""
    run_folder, release_folder = RunFolder(run), ReleaseFolder.open(release)
    record = run_folder.read_record()
    task = TASKS[find_model(record.model).task]
    check_unchanged(release_folder, split, task.inputs_file)
    items = release_folder.items(task, split)
    model = run_folder.trained_model()

    wanted = FeatureCache(cache, record.settings["backbone"], release_folder, (item.image_id for item in items))
    share = 0.9 * wanted.share_missing()
    features = wanted.load(stage(report, 0, share))
    outputs = predict_items(model, features, items, stage(report, share, 1))
    try:
        task.write_results(out, outputs)
    except OSError as error:
        raise InputError(f"Cannot write the results to {out} ({error}).") from error
    report(Progress(1, f"Predicted {len(items):,} items"))


@torch.inference_mode()
def predict_items(model: Model, features: Features, items: Sequence[Item], tick: Tick) -> dict[int, str]:
    model.eval()
    outputs: dict[int, str] = {}
    for start in range(0, len(items), BATCH):
        tick(start / len(items), f"Predicting: {start:,} of {len(items):,} items")
        ids, image_ids, prompts = zip(*items[start : start + BATCH], strict=True)
        outputs.update(zip(ids, model.predict(features[image_ids], prompts), strict=True))
    return outputs
