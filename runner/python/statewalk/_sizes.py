"""The memory that a state takes."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from itertools import islice
from types import FunctionType, ModuleType

# A state may refer to a large structure that all states share, which is not worth walking whole.
_MOST_SHARED_PARTS = 2000


def size_of(state: object, parent: object = None) -> int:
    """The bytes of ``state`` and its parts, without those that it shares with its ``parent``."""
    seen: set[int] = set()
    for _ in islice(_parts(parent, seen), _MOST_SHARED_PARTS):
        pass
    parts = _parts(state, seen)
    if parent is None:
        parts = islice(parts, _MOST_SHARED_PARTS)
    return sum(map(sys.getsizeof, parts))


def _parts(whole: object, seen: set[int]) -> Iterator[object]:
    """Breadth first: ``whole`` and all that it refers to, but for what was ``seen``."""
    waiting = [] if id(whole) in seen else [whole]
    seen.add(id(whole))
    for value in waiting:
        yield value
        for part in gc.get_referents(value):
            if id(part) not in seen and not _is_shared_by_all(part):
                seen.add(id(part))
                waiting.append(part)


def _is_shared_by_all(value: object) -> bool:
    if type(value) is int:
        return -5 <= value <= 256
    if type(value) is str:
        return len(value) <= 1
    return value is None or isinstance(value, bool | type | ModuleType | FunctionType)
