"""Prepared references on disk. The files are MessagePack, so reading one never runs code."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

T = TypeVar("T")

FORMAT = 2  # raise it when anything that is prepared changes its meaning, the tokenizer's output included


def cached(folder: Path | None, name: str, kind: type[T], build: Callable[[], T]) -> T:
    """Read a value, or build it and keep it. A damaged file or a read-only folder only costs time."""
    if folder is None:
        return build()
    path = folder / f"{name}.v{FORMAT}.msgpack"
    with suppress(OSError, ValueError, TypeError, msgspec.DecodeError):
        return msgspec.msgpack.decode(path.read_bytes(), type=kind, dec_hook=_decode_array)
    value = build()
    with suppress(OSError):
        write_atomically(path, msgspec.msgpack.encode(value, enc_hook=_encode_array))
    return value


def write_atomically(path: Path, content: bytes | memoryview) -> None:
    """Other processes see the whole file or none of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _encode_array(array: np.ndarray) -> Any:
    return array.dtype.str, array.shape, np.ascontiguousarray(array).data


def _decode_array(_: type, stored: Any) -> np.ndarray:
    dtype, shape, content = stored
    return np.frombuffer(content, dtype).reshape(shape)
