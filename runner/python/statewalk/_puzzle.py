"""A puzzle as a class."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

from statewalk._problem import OPTIONAL_FUNCTIONS, Problem


class Puzzle(ABC):
    """One instance of your own puzzle. Three methods give it every engine and command.

    A state is any hashable value, and a move is any value. Pass an object of your subclass to
    ``solve``, ``analyse``, ``explore``, ``hardest``, ``verify`` or ``check``.

    The methods and attributes below are optional. ``check`` tests what they promise.

    Bounds:
        heuristic(state): The cost that remains, or ``math.inf`` if there is no solution.
        admissible: True promises that ``heuristic`` never overestimates. Only then does it prove.
        consistent: True promises also that no move lowers it by more than the move costs.
        batched: True if ``heuristic`` takes a list of states, and gives an estimate for each.
        simplify(state): The state with less in it. No move may become harder, and ``successors``
            must work on the result. The costs in that simpler puzzle are a bound.
        is_simplified_goal(state): Whether a simplified state ends the simpler puzzle.
        goals(): All goals, for ``bidirectional`` and a bound from the states near them.
        predecessors(state): Yields ``(move, previous_state, cost)``. If every move can be undone at
            its own cost, write ``predecessors = successors``.

    Pattern databases, which need ``goals`` too:
        pieces(state): Each piece's place, below ``place_count``, or None if it was forgotten.
        forget(state, piece): The state without the piece of that index. No move may become harder.
        context(state): A number below ``context_count`` for all else in a state, such as a blank.
        moves_one_piece: True promises that no move changes two pieces, so that databases add up.

    Fewer states:
        canonical(state): One state for all that differ only by a turn, a mirror or a renaming.
        is_dead_end(state): True only for a state from which no goal can be reached.
        dominance(state): ``(key, spent)``, with up to four numbers in ``spent``. Among states with
            one key, one that has spent no more of each must be no worse.
        progress(state): A whole number that every move raises, by which beams form their layers.

    Solutions sooner:
        first_solution(state): Moves that lead to a goal at any cost, or None.
        facts(state): What is true of a state, as hashable values, for ``novelty``.
        features(state): Up to seven small whole numbers that measure what is left to do. Lower is
            better, and the most important comes first.

    Scores:
        maximise: True if what ``successors`` yields are scores, and the highest sum is sought.
        best_to_come(state): At least any move's score plus what is to come after it, or
            ``-math.inf`` if there is no solution.
        bonus(goal): The score for ending in a goal.
        decimals: Where amounts have fractions, ``cost`` counts units with so many decimal places.
            The default is 9. The search itself uses as many as the amounts need.

    Text and pictures:
        move_name(state, move): The move's name in an answer. The default is ``str(move)``.
        describe(state, move): A sentence on what the move does, for the player.
        picture(state): Rows of cells, each shown as its ``str``, or one string of text.
        fills: A dict from some cells to their colours, such as ``{"#": "#333333"}``.
        read(text): A class method that gives the puzzles in an input file, for the command.
        write(state): The text that ``read`` takes for a puzzle that starts in ``state``.
    """

    @abstractmethod
    def start(self) -> Any:
        """The state in which the search begins."""

    @abstractmethod
    def is_goal(self, state: Any, /) -> object:
        """Whether ``state`` ends the search."""

    @abstractmethod
    def successors(self, state: Any, /) -> Iterable[tuple[Any, Any, float]]:
        """Yields ``(move, next_state, cost)``. A cost is not negative, and infinity forbids it."""


# An attribute counts only beside the method that it qualifies, since its name may have other uses.
_ATTRIBUTES = {
    "heuristic": ("admissible", "consistent", "batched"),
    "forget": ("place_count", "context_count", "moves_one_piece"),
    "picture": ("fills",),
    "successors": ("maximise", "decimals"),
}


def problem_of(puzzle: Puzzle, **overrides: Any) -> Problem:
    """What ``puzzle`` says of itself."""
    names = ["start", "is_goal", "successors", "goals", *OPTIONAL_FUNCTIONS]
    given: dict[str, Any] = {name: it for name in names if (it := _method(puzzle, name))}
    if "forget" not in given:
        given = {name: it for name, it in given.items() if name not in ("pieces", "context")}
    for method, attributes in _ATTRIBUTES.items():
        if method in given:
            given |= {it: getattr(puzzle, it) for it in attributes if hasattr(puzzle, it)}
    given |= {name: given[name]() for name in ("start", "goals") if name in given}
    return Problem(**given | overrides, puzzle=puzzle)


def with_heuristic(heuristic: Callable[[Any], Any], admissible: bool) -> dict[str, Any]:
    """The overrides for another heuristic, to which the puzzle's own promises do not apply."""
    return {"heuristic": heuristic, "admissible": admissible, "consistent": False, "batched": False}


def _method(puzzle: Puzzle, name: str) -> Any:
    """The method of this name. Plain data that happens to have such a name is none."""
    value = getattr(puzzle, name, None)
    if callable(value):
        return value
    if callable(getattr(type(puzzle), name, None)) and value is not None:
        raise TypeError(
            f"self.{name} hides the method {type(puzzle).__name__}.{name}: rename the attribute"
        )
    return None
