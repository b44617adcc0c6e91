"""The machine that a run is on."""

import platform
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from evaluation.errors import InputError


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def describe_hardware() -> dict[str, str | int]:
    return {
        "device": torch.cuda.get_device_name() if best_device().type == "cuda" else "cpu",
        "platform": platform.platform(),
        "instructions": torch.backends.cpu.get_cpu_capability(),
        "threads": torch.get_num_threads(),
    }


@contextmanager
def explain_out_of_memory(advice: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # The CPU's allocator has no exception class of its own.
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "DefaultCPUAllocator" in str(error):
            raise InputError(f"The machine ran out of memory. {advice}") from error
        raise
