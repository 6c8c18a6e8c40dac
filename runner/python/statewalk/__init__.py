"""State-space search: write a puzzle once, get every engine.

``solve`` runs a shipped puzzle at the speed of the command, and ``search`` runs one that is written
in Python. Notes, such as on how an input was read, come as warnings of the class ``Note``.
"""

from statewalk._native import VERSION as __version__
from statewalk._native import Error
from statewalk._notes import Note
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
from statewalk._shipped import (
    Runner,
    analyse,
    explore,
    generate,
    hardest,
    load_experiment,
    solve,
    verify,
)

__all__ = [
    "Analysis",
    "Counterexample",
    "Error",
    "Exploration",
    "Hardest",
    "Note",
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
