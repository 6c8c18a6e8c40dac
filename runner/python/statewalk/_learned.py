"""A Python function as the heuristic of a shipped puzzle."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    Learned: TypeAlias = Callable[[NDArray[np.int32]], ArrayLike]


def on_bytes(heuristic: Learned) -> Callable[[bytearray, int], bytes]:
    """``heuristic`` in the form that the compiled module calls."""
    import numpy as np

    if not callable(heuristic):
        raise TypeError("heuristic is a function; name a shipped one in set={'heuristic.kind': …}")

    def estimate(rows: bytearray, width: int) -> bytes:
        states = np.frombuffer(rows, np.int32).reshape(-1, width)
        values = np.asarray(heuristic(states), np.float64)
        if values.size != len(states):
            raise ValueError(f"heuristic gave {values.size} values for {len(states)} states")
        if np.isnan(values).any():
            raise ValueError("heuristic gave NaN or None, which is no estimate")
        return values.tobytes()

    return estimate
