"""Karpathy and Fei-Fei's dataset_coco.json, dataset_flickr8k.json and dataset_flickr30k.json."""

from msgspec import Struct

from evaluation.datasets.contents import SPLIT_WORDS, CaptionRow, Contents, Id, ImageRow, Text
from evaluation.datasets.jsonfile import JsonFile
from evaluation.errors import InputError


class Sentence(Struct):
    raw: Text
    sentid: Id | None = None


class KarpathyImage(Struct):
    filename: Text
    split: str
    sentences: list[Sentence]
    imgid: Id | None = None
    cocoid: Id | None = None


def read_karpathy(file: JsonFile) -> Contents:
    contents = Contents(file.name, "Karpathy's split")
    for position, image in enumerate(file.rows("images", KarpathyImage)):
        split = SPLIT_WORDS.get(image.split.strip().lower())
        if not split:
            raise InputError(f"{file.name}, images[{position}]: '{image.split}' is no split. Use train, val or test.")
        row = ImageRow(image.filename, image.imgid if image.cocoid is None else image.cocoid, split)
        contents.images.append(row)
        contents.captions += [CaptionRow(row.key, sentence.raw, sentence.sentid) for sentence in image.sentences]
    return contents
