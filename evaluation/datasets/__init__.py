"""Readers for the files in which captioning and VQA datasets are published."""

import codecs

from evaluation.datasets.coco import read_coco
from evaluation.datasets.contents import Contents
from evaluation.datasets.flickr import read_flickr
from evaluation.datasets.jsonfile import JsonFile
from evaluation.datasets.karpathy import read_karpathy
from evaluation.datasets.vqa import read_answers, read_questions
from evaluation.errors import InputError

FORMATS = "COCO captions, VQA questions or annotations, Karpathy's split JSON, and Flickr token or split files"


def read_dataset_file(name: str, data: bytes) -> Contents:
    """Recognise the format from the content, and read it."""
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        is_json = data[:1024].lstrip().startswith((b"{", b"["))
        contents = _read_json(JsonFile(name, data)) if is_json else read_flickr(name, data.decode())
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not a photo, a zip or UTF-8 text. If it is text, save it as UTF-8.") from error
    if contents is None:
        raise InputError(f"{name} is in no format that Stumper imports. It reads {FORMATS}.")
    return contents


def _read_json(file: JsonFile) -> Contents | None:
    if "questions" in file.fields:
        return read_questions(file)
    if "answers" in file.first_row("annotations"):
        return read_answers(file)
    if "sentences" in file.first_row("images"):
        return read_karpathy(file)
    if "caption" in file.first_row("annotations") or ("images" in file.fields and not file.first_row("annotations")):
        return read_coco(file)
    return None
