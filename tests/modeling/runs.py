"""Training and predicting in a scratch folder."""

import json
import shutil

from modeling.prediction import predict
from modeling.training import train


class Lab:
    def __init__(self, folder, release):
        self.folder, self.cache = folder, folder / "cache"
        self.release = shutil.copytree(release, folder / "copy")
        self.reports = []

    def train(self, model="show-tell", name="run", report=None, **settings):
        settings = {"preset": "quick", "epochs": 2, "batch_size": 4} | settings
        train(model, self.release, self.folder / name, settings, self.cache, report or self.reports.append)
        return self.folder / name

    def predict(self, run, split="test"):
        predict(run, self.release, split, self.folder / "results.json", self.cache)
        return json.loads((self.folder / "results.json").read_text())


def record_of(run):
    return json.loads((run / "run.json").read_text())


def weights_of(run):
    return (run / "model.safetensors").read_bytes()
