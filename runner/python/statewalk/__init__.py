"""State-space search: write a puzzle once, get every engine.

``solve`` runs a shipped puzzle at the speed of the command, or your own subclass of ``Puzzle``.
``search`` is the short form for a puzzle that is given by functions.

Notes, such as on how an input was read, come as warnings of the class ``Note``.
"""

from statewalk._commands import analyse, explore, generate, hardest, load_experiment, solve, verify
from statewalk._native import VERSION as __version__
from statewalk._native import Error
from statewalk._notes import Note
from statewalk._progress import Progress
from statewalk._puzzle import Puzzle
from statewalk._results import (
    Analysis,
    Exploration,
    Hardest,
    Result,
    Results,
    SearchResult,
    Verdict,
)
from statewalk._search import Counterexample, Report, check, search
from statewalk._shipped import Runner

__all__ = [
    "Analysis",
    "Counterexample",
    "Error",
    "Exploration",
    "Hardest",
    "Note",
    "Progress",
    "Puzzle",
    "Report",
    "Result",
    "Results",
    "Runner",
    "SearchResult",
    "Verdict",
    "__version__",
    "analyse",
    "check",
    "explore",
    "generate",
    "hardest",
    "load_experiment",
    "search",
    "solve",
    "verify",
]
