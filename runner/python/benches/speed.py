"""The Python package beside a hand-written A* and the binary that the first argument names."""

import heapq
import itertools
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

import statewalk

Board = tuple[int, ...]
GOAL = tuple(range(16))
APART = [[abs(a // 4 - b // 4) + abs(a % 4 - b % 4) for b in GOAL] for a in GOAL]
BESIDE = [[b for b in GOAL if APART[a][b] == 1] for a in GOAL]
# Korf's boards 12, 55 and 79.
BOARDS = [
    (14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15),
    (13, 8, 14, 3, 9, 1, 0, 7, 15, 5, 4, 10, 12, 2, 6, 11),
    (0, 1, 9, 7, 11, 13, 5, 3, 14, 12, 4, 2, 8, 6, 10, 15),
]


def slides(board: Board) -> Iterator[tuple[int, Board, int]]:
    blank = board.index(0)
    for cell in BESIDE[blank]:
        after = list(board)
        after[blank], after[cell] = after[cell], 0
        yield board[cell], tuple(after), 1


def manhattan(board: Board) -> int:
    return sum(APART[cell][tile] for cell, tile in enumerate(board) if tile)


def by_hand(start: Board) -> int:
    """A* with the same tie-break: the lowest estimate, then the newest."""
    order = itertools.count(0, -1)
    heap = [(manhattan(start), 0, 0, 0, start)]
    known: dict[Board, tuple[int, Board, int]] = {start: (0, start, 0)}
    while True:
        *_, cost, board = heapq.heappop(heap)
        if cost > known[board][0]:
            continue
        if board == GOAL:
            return cost
        for move, child, step in slides(board):
            earlier = known.get(child)
            if earlier is None or cost + step < earlier[0]:
                known[child], rest = (cost + step, board, move), manhattan(child)
                heapq.heappush(heap, (cost + step + rest, rest, next(order), cost + step, child))


def by_search(start: Board) -> int | None:
    rules = start, slides, GOAL.__eq__
    return statewalk.search(*rules, heuristic=manhattan, admissible=True, engine="a-star").cost


def compare(title: str, ours: Callable[[], object], other: Callable[[], object]) -> None:
    """The best of five runs of each, in turns. Both must give the same."""
    times: list[list[float]] = [[], []]
    for _ in range(5):
        results = []
        for work, own in zip([ours, other], times, strict=True):
            started = time.perf_counter()
            results.append(work())
            own.append(time.perf_counter() - started)
        assert results[0] == results[1]
    first, second = map(min, times)
    print(f"{title}: {first:.3f} s against {second:.3f} s, {second / first:.2f} times the speed")


def flood(binary: str) -> None:
    text = "".join(statewalk.generate("floodit", 1000))

    def in_python(_: object = None) -> list[str | None]:
        return [it.answer for it in statewalk.solve("floodit", text, threads=1)]

    def in_binary() -> list[str]:
        words = [binary, "solve", "floodit", "--threads=1"]
        return subprocess.run(words, input=text, capture_output=True, text=True).stdout.splitlines()

    compare("1,000 Flood-It boards, against the binary", in_python, in_binary)
    with ThreadPoolExecutor(2) as pool:
        compare(
            "twice that on two Python threads, against one",
            lambda: list(pool.map(in_python, range(2))),
            lambda: list(map(in_python, range(2))),
        )


def batches() -> None:
    table, cells, states, inside = np.array(APART) * (np.arange(16) > 0), np.arange(16), 0, 0.0

    def estimate(rows: Any) -> Any:
        nonlocal states, inside
        started = time.perf_counter()
        values = table[cells, rows].sum(axis=1)
        states, inside = states + len(rows), inside + time.perf_counter() - started
        return values

    keys, started = {"engine": {"kind": "a-star", "batch": 256}}, time.perf_counter()
    statewalk.solve(
        "tiles-manhattan", BOARDS, heuristic=estimate, admissible=True, set=keys, threads=1
    )
    own = time.perf_counter() - started - inside
    print(
        f"batches of 256: {1e6 * own / states:.2f} µs a state outside the heuristic, on {states:,}"
    )


if __name__ == "__main__":
    compare(
        "search, against heapq",
        lambda: list(map(by_search, BOARDS)),
        lambda: list(map(by_hand, BOARDS)),
    )
    flood(sys.argv[1])
    batches()
