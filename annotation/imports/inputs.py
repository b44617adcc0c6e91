"""Telling photos, zips and annotation files apart."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from annotation import photos
from annotation.imports.report import Report
from evaluation.datasets import read_dataset_file
from evaluation.datasets.contents import Contents
from evaluation.errors import InputError

MAX_ANNOTATION_BYTES = 2**30
NOT_A_PHOTO = (
    "a folder or zip gives only its JPEG, PNG, WebP, GIF, BMP and TIFF photos. Give annotation files on their own"
)


class InputFile(NamedTuple):
    name: str
    open: Callable[[], IO[bytes]]
    in_folder: bool = False  # or in a zip. Only photos are taken from those


def files_at(path: Path) -> list[InputFile]:
    """The file at a path, or all the files below it."""
    if path.is_dir():
        found = sorted(file for file in path.rglob("*") if file.is_file())
        return [InputFile(f"{path.name}/{file.relative_to(path).as_posix()}", _opener(file), True) for file in found]
    if not path.is_file():
        raise InputError(f"{path} does not exist.")
    return [InputFile(path.name, _opener(path))]


def _opener(path: Path) -> Callable[[], IO[bytes]]:
    return lambda: path.open("rb")


@contextmanager
def sort_inputs(inputs: Iterable[InputFile], report: Report) -> Iterator[tuple[list[InputFile], list[Contents]]]:
    """The photos, still unread, and the contents of the annotation files."""
    pictures, contents = [], []
    with ExitStack() as archives:
        for file in (member for given in inputs for member in _unzipped(given, archives)):
            path = PurePosixPath(file.name)
            if path.name.startswith(".") or "__MACOSX" in path.parts or path.name in ("Thumbs.db", "desktop.ini"):
                continue
            if path.suffix.lower() in photos.SUFFIXES:
                pictures.append(file)
            elif file.in_folder:
                report.skip("file", NOT_A_PHOTO, path.name)
            else:
                contents.append(_read(file, report))
        yield pictures, contents


def _unzipped(file: InputFile, archives: ExitStack) -> list[InputFile]:
    if file.in_folder or not file.name.lower().endswith(".zip"):
        return [file]
    try:
        archive = archives.enter_context(zipfile.ZipFile(archives.enter_context(file.open())))
    except zipfile.BadZipFile as error:
        raise InputError(f"{file.name} is damaged or cut short ({error}). Zip the photos again.") from error
    members = sorted((info for info in archive.infolist() if not info.is_dir()), key=lambda info: info.filename)
    if any(info.flag_bits & 1 for info in members):
        raise InputError(f"{file.name} has a password. Zip the photos again without one.")
    return [InputFile(info.filename.replace("\\", "/"), partial(archive.open, info), True) for info in members]


def _read(file: InputFile, report: Report) -> Contents:
    with file.open() as stream:
        if stream.seek(0, 2) > MAX_ANNOTATION_BYTES:
            raise InputError(f"{file.name} is larger than {MAX_ANNOTATION_BYTES // 2**30} GB. Import it in parts.")
        stream.seek(0)
        contents = read_dataset_file(file.name, stream.read())
    report.files.append(f"{file.name} ({contents.format})")
    for number in contents.unread_lines:
        report.skip("line", f"not like the others in {file.name}", f"line {number}")
    return contents
