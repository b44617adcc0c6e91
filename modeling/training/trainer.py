"""The training loop. It knows a model only by its loss and its outputs, and a task only by its score."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np
import torch

from evaluation.errors import InputError
from modeling.features.cache import Features
from modeling.hardware import mixed_precision
from modeling.models.base import Example
from modeling.prediction import predict_items
from modeling.progress import Every, Progress, Report, Tick, stage
from modeling.run_folder import Epoch, RunFolder
from modeling.settings import Settings
from modeling.training.checkpoint import Position, load_checkpoint, save_checkpoint
from modeling.training.splits import Split

WARM_UP = 0.03  # the share of all steps over which the learning rate rises
MAX_GRADIENT_NORM = 1.0
CHECKPOINT_SECONDS = 60
SAMPLES = 6


class Trainer:
    def __init__(
        self,
        run: RunFolder,
        settings: Settings,
        features: Features,
        training: Split,
        validation: Split | None,
        report: Report,
        start: float,  # the fraction of the job that is done before the first step
    ) -> None:
        self.run, self.settings, self.features = run, settings, features
        self.training, self.validation = training, validation
        self.report, self.start = report, start
        self.steps_per_epoch = math.ceil(len(training.examples) / settings.batch_size)
        self.steps = settings.epochs * self.steps_per_epoch

        self.model = run.new_model()
        self.optimizer = torch.optim.AdamW(self.model.parameters(), weight_decay=settings.weight_decay, fused=True)
        self.at = load_checkpoint(run.checkpoint, self.model, self.optimizer) if run.checkpoint.exists() else Position()

    def fit(self) -> list[Epoch]:
        while len(self.at.epochs) < self.settings.epochs and not self._out_of_patience():
            number = len(self.at.epochs) + 1
            self._train_epoch(number)
            self._end_epoch(number)
        return self.at.epochs

    def best_epoch(self) -> int:
        """By validation score, then by validation loss. Without a validation split, the latest."""
        return max(self.at.epochs, key=lambda e: (e.val_score or 0, -(e.val_loss or 0), e.number)).number

    def _out_of_patience(self) -> bool:
        return bool(self.at.epochs) and 0 < self.settings.patience <= len(self.at.epochs) - self.best_epoch()

    def _train_epoch(self, number: int) -> None:
        examples, size = self.training.examples, self.settings.batch_size
        order = np.random.default_rng([self.settings.seed, number]).permutation(len(examples))
        done = self.at.step - (number - 1) * self.steps_per_epoch  # more than 0 after a resume
        reports, checkpoints = Every(1), Every(CHECKPOINT_SECONDS)
        losses = []
        self.model.train()
        for first in range(done * size, len(examples), size):
            losses.append(self._step([examples[i] for i in order[first : first + size]]))
            if checkpoints.due():
                save_checkpoint(self.run.checkpoint, self.model, self.optimizer, self.at)
            if reports.due() or first + size >= len(examples):
                self._report(number, train_loss=fmean(losses))
                losses.clear()

    def _step(self, batch: Sequence[Example]) -> float:
        elapsed = (self.at.step + 0.5) / self.steps
        self.optimizer.param_groups[0]["lr"] = self.settings.learning_rate * min(elapsed / WARM_UP, 1 - elapsed)
        self.optimizer.zero_grad()
        loss = self._loss(batch)
        loss.backward()
        norm = torch.nn.utils.clip_grad_norm_(self.model.parameters(), MAX_GRADIENT_NORM)
        if not (loss + norm).isfinite():
            raise InputError(
                f"The loss or its gradient became NaN or infinite at step {self.at.step + 1}. "
                f"Lower learning_rate, which is {self.settings.learning_rate:g}, and train into a new folder."
            )
        self.optimizer.step()
        self.at.step += 1
        self.at.loss_sum += loss.item()
        return loss.item()

    def _loss(self, batch: Sequence[Example]) -> torch.Tensor:
        with mixed_precision(self.settings.precision == "mixed"):
            return self.model.loss(self.features[[example.image_id for example in batch]], batch)

    def _end_epoch(self, number: int) -> None:
        epoch = Epoch(number, self.at.step, self.at.loss_sum / self.steps_per_epoch)
        tick = stage(self.report, self._fraction(), self._fraction())
        items = (self.validation or self.training).items
        shown = items[:: max(1, len(items) // SAMPLES)][:SAMPLES]
        outputs = predict_items(self.model, self.features, items if self.validation else shown, tick)
        if self.validation:
            epoch.val_loss = self._mean_loss(self.validation.examples, tick)
            epoch.val_score = self.validation.score(outputs)

        self.at = Position(self.at.step, epochs=[*self.at.epochs, epoch])
        if self.best_epoch() == number:
            self.run.write_weights(self.model)
        save_checkpoint(self.run.checkpoint, self.model, self.optimizer, self.at)
        samples = [(*item, outputs[item.id]) for item in shown]
        self._report(number, val_loss=epoch.val_loss, val_score=epoch.val_score, samples=samples)

    @torch.inference_mode()
    def _mean_loss(self, examples: Sequence[Example], tick: Tick) -> float:
        self.model.eval()
        total = 0.0
        for first in range(0, len(examples), self.settings.batch_size):
            tick(first / len(examples), "Validating")
            batch = examples[first : first + self.settings.batch_size]
            total += self._loss(batch).item() * len(batch)
        return total / len(examples)

    def _fraction(self) -> float:
        return self.start + (1 - self.start) * self.at.step / self.steps

    def _report(self, number: int, **measured: Any) -> None:
        self.report(Progress(self._fraction(), f"Epoch {number} of {self.settings.epochs}", self.at.step, **measured))
