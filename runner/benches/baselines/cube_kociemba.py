"""The baseline for random cubes: the package kociemba. Usage: cube_kociemba.py FILE

The file has a scramble on each line. It prints the mean moves and the mean seconds of a solution.
"""

import sys
import time
from pathlib import Path

import kociemba
from kociemba.pykociemba.cubiecube import CubieCube, moveCube


def stickers_after(scramble: str) -> str:
    """The 54 stickers, by the package's own model of the cube."""
    cube = CubieCube()
    for move in scramble.split():
        for _ in range({"": 1, "2": 2, "'": 3}[move[1:]]):
            cube.multiply(moveCube["URFDLB".index(move[0])])
    return str(cube.toFaceCube().to_String())


def main() -> None:
    cubes = [stickers_after(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    # The first call loads the tables.
    kociemba.solve(cubes[0])
    started = time.perf_counter()
    moves = sum(len(kociemba.solve(cube).split()) for cube in cubes)
    print(moves / len(cubes), (time.perf_counter() - started) / len(cubes))


if __name__ == "__main__":
    main()
