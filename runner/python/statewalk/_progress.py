"""How a long call stands."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

_QUIET_SECONDS = 1


@dataclass(frozen=True)
class Progress:
    """A running search, as the function ``watch`` sees it."""

    seconds: float
    """The time since the call began."""
    expanded: int
    best: float | None
    """The cost or the score of the best solution so far."""
    bound: float
    """No solution is better."""
    phase: str | None
    seconds_left: float | None

    def __str__(self) -> str:
        parts = [f"{self.seconds:.0f} s", f"{self.expanded:,} expanded"]
        parts += [f"best {self.best:g}"] if self.best is not None else []
        parts += [f"bound {self.bound:g}"] if self.bound else []
        parts += [f"{self.seconds_left:.0f} s left"] if self.seconds_left is not None else []
        return (f"{self.phase}: " if self.phase else "") + ", ".join(parts)


Watch: TypeAlias = bool | Callable[[Progress], object] | None


@contextmanager
def watching(watch: Watch) -> Iterator[Callable[..., object] | None]:
    """What the compiled module is to call with the fields of a ``Progress``."""
    if callable(watch):
        yield lambda *fields: watch(Progress(*fields))
        return
    is_shown = watch
    if watch is None:
        is_shown = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
    width = 0

    def show(*fields: Any) -> None:
        nonlocal width
        progress = Progress(*fields)
        if progress.seconds >= _QUIET_SECONDS:
            line = str(progress)[: shutil.get_terminal_size().columns - 1]
            width = max(width, len(line))
            print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)

    try:
        yield show if is_shown else None
    finally:
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)
