"""Write a JSON object whose lists are too long to hold in memory."""

import json
from collections.abc import Iterator
from pathlib import Path

import msgspec


def write_json(path: Path, **fields: object) -> None:
    """Write the fields in order. One that is an iterator becomes a list, with an element on each line.

    The file is ASCII, because pycocotools and the VQA tools open it in whatever encoding the locale has.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        for position, (name, value) in enumerate(fields.items()):
            file.write((b",\n" if position else b"{") + _encode(name) + b":")
            if isinstance(value, Iterator):
                file.write(b"[")
                file.writelines((b",\n" if n else b"\n") + _encode(row) for n, row in enumerate(value))
                file.write(b"]")
            else:
                file.write(_encode(value))
        file.write(b"}\n")


def _encode(value: object) -> bytes:
    encoded = msgspec.json.encode(value)
    return encoded if encoded.isascii() else json.dumps(msgspec.to_builtins(value), separators=(",", ":")).encode()
