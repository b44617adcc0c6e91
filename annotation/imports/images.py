"""Adding photos to a dataset, and finding the ones that an annotation file means."""

import re
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import PurePosixPath

from annotation import photos
from annotation.batches import batches
from annotation.imports.inputs import InputFile
from annotation.imports.report import counted
from annotation.imports.staging import Staging
from annotation.models import Image
from annotation.progress import Progress
from evaluation.datasets.contents import Contents, ImageKey, ImageRow
from evaluation.errors import InputError

Matched = list[tuple[Contents, dict[ImageKey, Image]]]  # each file, with those of its images that have a photo

ID_IN_NAME = re.compile(r"(?:.*_(?=\d{12}$))?(\d{1,15})")  # COCO_train2014_000000000025, or the number alone
THREADS = 4


class ImageIndex:
    """A dataset's images, old and new, by name and by id."""

    def __init__(self, staging: Staging) -> None:
        self.staging = staging
        self.report = staging.report
        self.images: dict[str, Image] = {}  # by file name, whatever its case
        self.given: dict[str, dict[str, Image]] = defaultdict(dict)  # this import's photos, by name and then path
        self.by_id: dict[int, Image] = {}
        self.by_stem: dict[ImageKey, list[Image]] = defaultdict(list)
        for image in staging.dataset.images.order_by("pk"):
            self._remember(image)

    def add_photos(self, files: list[InputFile], progress: Progress) -> None:
        renamed = []
        with ThreadPoolExecutor(THREADS) as pool:
            for batch in batches(enumerate(files), 32):
                progress(batch[0][0] / len(files), f"Reading photos: {batch[0][0]:,} of {len(files):,}")
                for file, photo in pool.map(_store, [file for _, file in batch]):
                    if isinstance(photo, photos.UnusablePhoto):
                        self.report.skip("photo", f"the file {photo}", file.name)
                    elif (image := self._add(file.name, photo)).file_name != _base_name(file.name) and not image.pk:
                        renamed.append(image.file_name)
        if renamed:
            note = f"Renamed {counted(len(renamed), 'photo')} whose name another photo had, such as {renamed[0]}."
            self.report.notes.append(note)

    def match(self, file: Contents) -> dict[ImageKey, Image]:
        """The images that the file names. They take on the ids that it gives them."""
        found = {}
        for row in file.images:
            if image := self._find(file, row):
                found[row.key] = image
                if row.id is not None:
                    self._number(file, image, row.id)
                if not image.extra:
                    self.staging.change(image, "extra", row.extra)
            elif file.lists_a_split:
                self.report.skip("line", f"{file.name} names a photo that is not in the dataset", row.key)
        return found

    def save(self) -> None:
        self.staging.add([image for image in self.images.values() if not image.pk])

    def _add(self, path: str, photo: photos.StoredPhoto) -> Image:
        name = PurePosixPath(_base_name(path))
        namesake = self.images.get(_folded(name.name))
        if namesake and namesake.original_sha256 != photo.original_sha256:
            name = name.with_stem(f"{name.stem}-{photo.original_sha256[:8]}")
        if image := self.images.get(_folded(name.name)):
            self.report.present["image"] += 1
        else:
            staging = self.staging
            image = Image(dataset=staging.dataset, source=staging.source, file_name=name.name, **photo._asdict())
            self._remember(image)
            self.report.added["image"] += 1
        self.given[_folded(_base_name(path))][_folded(path)] = image
        return image

    def _remember(self, image: Image) -> None:
        self.images[_folded(image.file_name)] = image
        if image.public_id is not None:
            self.by_id[image.public_id] = image
        stem = _folded(PurePosixPath(image.file_name).stem)
        self.by_stem[stem].append(image)
        if number := ID_IN_NAME.fullmatch(stem):
            self.by_stem[int(number[1])].append(image)

    def _find(self, file: Contents, row: ImageRow) -> Image | None:
        name = _folded(_base_name(row.name))
        if given := self.given.get(name):
            tail = "/" + _folded(row.name.replace("\\", "/"))
            options = [image for path, image in given.items() if f"/{path}".endswith(tail)] or list(given.values())
        elif name in self.images:
            options = [self.images[name]]
        elif row.id is None or (row.name and not ID_IN_NAME.fullmatch(PurePosixPath(name).stem)):
            options = self.by_stem.get(name, [])
        else:  # COCO gave the same photos other names in 2017, and VQA gives no names at all
            options = [self.by_id[row.id]] if row.id in self.by_id and not name else self.by_stem.get(row.id, [])
        names = sorted({image.file_name for image in options})
        if len(names) > 1:
            raise InputError(f"{file.name}: {row.name or row.id} could be {names[0]} or {names[1]}. Rename one photo.")
        return options[0] if options else None

    def _number(self, file: Contents, image: Image, public_id: int) -> None:
        holder = self.by_id.get(public_id, image)
        if holder is not image:
            raise InputError(
                f"{file.name} gives {image} the id {public_id}, which {holder} has already. "
                "Import files with clashing ids into separate datasets."
            )
        if image.public_id in (None, public_id) or public_id < Image.FIRST_NEW_ID <= (image.public_id or 0):
            self.staging.change(image, "public_id", public_id)
            self.by_id[public_id] = image
        else:
            self.report.skip("image id", "the image keeps the id that it had", f"{public_id} for {image}")


def _store(file: InputFile) -> tuple[InputFile, photos.StoredPhoto | photos.UnusablePhoto]:
    try:
        with file.open() as stream:
            return file, photos.store_photo(stream.read(photos.MAX_BYTES + 1))
    except photos.UnusablePhoto as problem:
        return file, problem
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(f"{file.name} cannot be unzipped ({error}). Zip the photos again.") from error


def _base_name(path: str) -> str:
    return unicodedata.normalize("NFC", re.split(r"[/\\]", path)[-1])


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
