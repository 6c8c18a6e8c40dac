"""What the command prints on standard error, as warnings and log messages."""

from __future__ import annotations

import inspect
import logging
import warnings
from collections.abc import Iterable

_LOG = logging.getLogger("statewalk")


class Note(UserWarning):
    """Something about a config, an input or a table that may not be what you meant."""


def pass_on(notes: Iterable[str]) -> None:
    """Logs every message, and warns of those that are more than a report of progress."""
    for note in notes:
        _LOG.info("%s", note)
        if not note.startswith(("building ", "checking ")):
            warnings.warn(note.removeprefix("note: "), Note, stacklevel=_depth_of_caller())


def _depth_of_caller() -> int:
    """The stack level, from ``pass_on``, of the first code outside this package."""
    frame, depth = inspect.currentframe(), 0
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, depth = frame.f_back, depth + 1
    return depth
