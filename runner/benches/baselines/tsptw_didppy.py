"""The baseline for `tsptw`: didppy's CABS on one thread. Usage: tsptw_didppy.py FILE SECONDS

It prints the travel time, whether that was proved optimal, and the seconds of search.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import didppy as dp

Matrix = list[list[float]]


@dataclass
class Cities:
    """The travel times between the cities, and when each opens and closes."""

    travel: Matrix
    opens: list[float]
    closes: list[float]


def read_cities(path: Path) -> Cities:
    numbers: list[float] = []
    for line in path.read_text().splitlines():
        numbers.extend(float(word) for word in line.split("#")[0].split())
    n = int(numbers[0])
    travel = [numbers[1 + row * n : 1 + (row + 1) * n] for row in range(n)]
    windows = numbers[1 + n * n :]
    return Cities(travel, opens=windows[::2], closes=windows[1::2])


def shortest_times(travel: Matrix) -> Matrix:
    """Floyd and Warshall's algorithm."""
    n = len(travel)
    shortest = [row[:] for row in travel]
    for via in range(n):
        for a in range(n):
            for b in range(n):
                shortest[a][b] = min(shortest[a][b], shortest[a][via] + shortest[via][b])
    return shortest


def build_model(cities: Cities) -> dp.Model:
    travel, opens, closes = cities.travel, cities.opens, cities.closes
    n = len(travel)
    model = dp.Model(float_cost=True)
    city = model.add_object_type(number=n)
    left = model.add_set_var(object_type=city, target=list(range(1, n)))
    here = model.add_element_var(object_type=city, target=0)
    now = model.add_float_resource_var(target=0, less_is_better=True)
    leg = model.add_float_table(travel)
    least = model.add_float_table(shortest_times(travel))

    for to in range(1, n):
        arrival = now + leg[here, to]
        visit = dp.Transition(
            name=str(to),
            cost=leg[here, to] + dp.FloatExpr.state_cost(),
            preconditions=[left.contains(to), arrival <= closes[to]],
            effects=[(left, left.remove(to)), (here, to), (now, dp.max(arrival, opens[to]))],
        )
        model.add_transition(visit)
        model.add_state_constr(~left.contains(to) | (now + least[here, to] <= closes[to]))
    model.add_base_case([left.is_empty(), now + leg[here, 0] <= closes[0]], cost=leg[here, 0])

    # Each city that is left must be entered once, and left once.
    enter = [min(travel[a][b] for a in range(n) if a != b) for b in range(n)]
    leave = [min(travel[a][b] for b in range(n) if a != b) for a in range(n)]
    leave_table = model.add_float_table(leave)
    model.add_dual_bound(model.add_float_table(enter)[left] + enter[0])
    model.add_dual_bound(leave_table[left] + leave_table[here])
    return model


def main() -> None:
    model = build_model(read_cities(Path(sys.argv[1])))
    result = dp.CABS(model, time_limit=float(sys.argv[2]), quiet=True).search()
    print(result.cost, result.is_optimal, result.time)


if __name__ == "__main__":
    main()
