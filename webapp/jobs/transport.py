"""Kombu's file transport, made safe for several processes. As shipped, a worker can read half a message and crash."""

import secrets
import time
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils import json


class Channel(filesystem.Channel):
    supports_fanout = False  # so the table of exchanges stays in memory, and not in files with the same flaw

    def _put(self, queue: str, message: Any, **options: Any) -> None:  # type: ignore[override]
        partial = Path(self.data_folder_out, f"{time.time_ns()}_{secrets.token_hex(8)}")
        partial.write_text(json.dumps(message))
        partial.rename(f"{partial}.{queue}.msg")

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                text = path.read_text()
                path.unlink()  # only one reader can
            except FileNotFoundError:
                continue
            if text:  # a power cut can leave a file empty
                return json.loads(text)
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
