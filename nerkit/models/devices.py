"""The processor that torch runs on, and what it takes to make its results repeat."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from nerkit.errors import NerkitError


def choose_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError):
        raise NerkitError(f"torch cannot use the device {name!r} here; try --device cpu") from None


@contextmanager
def reproducible(device: torch.device, all_cores: bool = False) -> Iterator[None]:
    """One torch thread, so that results do not depend on the cores; and on a GPU, sums in a fixed order."""
    threads, was_deterministic = torch.get_num_threads(), torch.are_deterministic_algorithms_enabled()
    torch.set_num_threads(threads if all_cores else 1)
    torch.set_flush_denormal(True)  # momentum decays into them, and Intel's processors then crawl
    if device.type == "cuda":
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True)
    try:
        with torch.random.fork_rng([]):
            yield
    finally:
        torch.set_num_threads(threads)
        torch.set_flush_denormal(False)
        if device.type == "cuda":
            torch.use_deterministic_algorithms(was_deterministic)


def fast_precision(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it. Emulated, it is far slower than float32."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if is_native else torch.float32
