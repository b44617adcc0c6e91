"""From a release folder to a run folder."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import filelock
import torch

from evaluation.errors import InputError
from evaluation.release import ReleaseFolder
from evaluation.tasks import TASKS
from modeling.features.cache import FeatureCache
from modeling.hardware import explain_out_of_memory, using_threads
from modeling.progress import Progress, Report, stage
from modeling.registry import find_model
from modeling.run_folder import RunFolder, RunRecord
from modeling.training.splits import Split
from modeling.training.trainer import Trainer


@explain_out_of_memory("Lower batch_size, or the model's sizes, and train into a new folder.")
def train(model: str, release: Path, out: Path, overrides: Mapping[str, object], cache: Path, report: Report) -> None:
    """Train `model` into the folder `out`, or go on with the same run if it was stopped there."""
    spec = find_model(model)
    settings, task = spec.resolve(overrides), TASKS[spec.task]
    source, run = ReleaseFolder.open(release), RunFolder(out)
    training = Split(source, task, "train")
    validation = Split(source, task, "val") if "val" in source.splits(task) else None
    examples = training.examples + (validation.examples if validation else [])

    with _own(out, cache), using_threads(settings.threads):
        record = RunRecord.new(model, source.manifest, settings)
        earlier = run.earlier_run(record)
        if earlier and earlier.finished:
            report(Progress(1, "This run is already finished"))
            return
        report(Progress(0, "Reading the release"))
        vocabularies = spec.load_network().vocabularies(settings, training.examples)

        wanted = FeatureCache(cache, settings.backbone, source, (example.image_id for example in examples))
        share = 0.5 * wanted.share_missing()
        features = wanted.load(stage(report, 0, share))

        record.feature_shape = features.shape
        run.write_record(record)
        run.write_vocabularies(vocabularies)
        torch.manual_seed(settings.seed)
        trainer = Trainer(run, settings, features, training, validation, report, start=share)
        record.epochs = trainer.fit()

        record.finished, record.best_epoch = True, trainer.best_epoch()
        run.write_record(record)
        run.checkpoint.unlink()
    report(Progress(1, f"Finished. Kept epoch {record.best_epoch} of {len(record.epochs)}"))


@contextmanager
def _own(out: Path, cache: Path) -> Iterator[None]:
    """Make the run folder, and keep other processes out of it. The lock ends with the process."""
    lock = filelock.FileLock(cache / "locks" / hashlib.sha256(bytes(out.resolve())).hexdigest())
    try:
        out.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=5)  # a process that was just killed may need a moment to let go
    except filelock.Timeout as error:
        raise InputError(f"Another process is training into {out}. Wait for it, or choose another folder.") from error
    except OSError as error:
        raise InputError(f"Cannot write to {error.filename} ({error.strerror}). Choose another folder.") from error
    try:
        yield
    finally:
        lock.release()
