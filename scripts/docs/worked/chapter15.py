"""The numbers in the answers of chapter 15."""

from collections import Counter
from math import ceil

VERTICES = 7
EDGES = [(0, 1), (0, 2), (1, 3), (1, 4), (2, 4), (3, 5), (4, 3), (5, 0), (6, 5)]
UNREACHED = -1


def levels() -> list[int]:
    level = [0] + [UNREACHED] * (VERTICES - 1)
    for depth in range(1, VERTICES):
        for origin, target in EDGES:
            if level[origin] == depth - 1 and level[target] == UNREACHED:
                level[target] = depth
    return level


LEVEL = levels()
LAUNCHES = max(LEVEL) + 1
REACHED = VERTICES - LEVEL.count(UNREACHED)
PUSHED = sum(LEVEL[origin] != UNREACHED for origin, _ in EDGES)


def question_1() -> list[float]:
    return [*LEVEL]


def question_2() -> list[float]:
    return [LAUNCHES, REACHED, PUSHED, LAUNCHES * len(EDGES)]


def pulled(vertex: int, depth: int) -> int:
    parents = [LEVEL[origin] == depth - 1 for origin, target in EDGES if target == vertex]
    return parents.index(True) + 1 if any(parents) else len(parents)


def question_3() -> list[float]:
    numbers: list[float] = []
    for depth in range(1, LAUNCHES + 1):
        waiting = [v for v in range(VERTICES) if not 0 <= LEVEL[v] < depth]
        numbers.append(sum(pulled(v, depth) for v in waiting))
        numbers.append(sum(LEVEL[origin] == depth - 1 for origin, _ in EDGES))
    return numbers


def question_4() -> list[float]:
    return [PUSHED, REACHED - 1]


def question_5() -> list[float]:
    frontiers = Counter(row + column for row in range(500) for column in range(500))
    vertices, largest = sum(frontiers.values()), max(frontiers.values())
    return [len(frontiers) * vertices, vertices, largest, ceil(4 * largest / 256)]


def question_6() -> list[float]:
    edges = [2000] + [10] * 31
    return [100 * sum(edges) / (32 * max(edges)), sum(ceil(count / 32) for count in edges)]


def question_7() -> list[float]:
    return [1 + max(0, found - 4096) for found in (900, 6000)]
