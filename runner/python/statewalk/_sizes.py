"""The memory that a state takes."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType

# A state may refer to a large structure that all states share, which is not worth walking whole.
_MOST_SHARED_PARTS = 2000


def size_of(state: object, parent: object = None) -> int:
    """The bytes of ``state`` and its parts, without those that it shares with its ``parent``."""
    seen: set[int] = set()
    for _ in _levels(parent, seen):
        if len(seen) > _MOST_SHARED_PARTS:
            break
    size = 0
    for level in _levels(state, seen):
        size += sum(map(sys.getsizeof, level))
        if parent is None and len(seen) > _MOST_SHARED_PARTS:
            break
    return size


def _levels(whole: object, seen: set[int]) -> Iterator[list[object]]:
    """``whole``, then its parts, then theirs, but for what was ``seen``."""
    level = [whole]
    while level:
        by_id = dict(zip(map(id, level), level, strict=True))
        new = by_id.keys() - seen
        seen |= new
        level = [by_id[it] for it in new if not _is_shared_by_all(by_id[it])]
        yield level
        level = gc.get_referents(*level)


def _is_shared_by_all(value: object) -> bool:
    if type(value) is int:
        return -5 <= value <= 256
    if type(value) is str:
        return len(value) <= 1
    return value is None or isinstance(value, bool | type | ModuleType | FunctionType)
