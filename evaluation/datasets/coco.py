"""MS COCO's captions files, and its image-info files, which have no annotations."""

from typing import Any

from msgspec import Struct

from evaluation.datasets.contents import CaptionRow, Contents, Id, ImageRow, Text, split_named_in
from evaluation.datasets.jsonfile import JsonFile

MEASURED = ("id", "file_name", "width", "height")  # the fields that a release fills in for itself


class CocoImage(Struct):
    id: Id | Text
    file_name: Text = ""


def read_coco(file: JsonFile) -> Contents:
    images = {}
    listed = []
    for image, fields in zip(file.rows("images", CocoImage), file.rows("images", dict), strict=True):
        row = _mention(image.id, image.file_name)
        row.extra = {key: value for key, value in fields.items() if key not in MEASURED}
        images[_number_if_digits(image.id)] = row
        listed.append(row)

    captions = list(file.rows("annotations", CaptionRow))
    for caption in captions:
        key = _number_if_digits(caption.image_id)
        if key not in images:
            images[key] = _mention(key, "")
            listed.append(images[key])
        caption.image_id = images[key].key

    info: Any = file.get("info", Any, {})
    stated = info.get("split") if isinstance(info, dict) else None  # Stumper's own releases state it
    return Contents(
        file.name,
        "COCO captions",
        images=listed,
        captions=captions,
        licenses=file.get("licenses", list[dict], []),
        split_hint=split_named_in(str(stated or file.name)),
    )


def _mention(image_id: int | str, file_name: str) -> ImageRow:
    key = _number_if_digits(image_id)
    return ImageRow(file_name, key) if isinstance(key, int) else ImageRow(file_name or key)


def _number_if_digits(image_id: int | str) -> int | str:
    return int(image_id) if isinstance(image_id, str) and image_id.isdecimal() and len(image_id) < 16 else image_id
