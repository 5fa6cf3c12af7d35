"""The numbers in the answers of chapter 14."""

import struct
from itertools import permutations
from math import ceil

LENGTHS, COLUMNS = [3, 0, 1, 6, 2, 2], 8
ROWS, ENTRIES, LONGEST = len(LENGTHS), sum(LENGTHS), max(LENGTHS)


def rows_with_entry(k: int) -> int:
    return sum(length > k for length in LENGTHS)


def question_1() -> list[float]:
    csr = 2 * ENTRIES + ROWS + 1
    jds = 2 * ENTRIES + ROWS + LONGEST + 1
    return [4 * words for words in (ROWS * COLUMNS, 3 * ENTRIES, csr, 2 * ROWS * LONGEST, jds)]


def question_2() -> list[float]:
    row, k = 5, 1
    rank = sorted(range(ROWS), key=lambda each: -LENGTHS[each]).index(row)
    return [sum(LENGTHS[:row]) + k, k * ROWS + row, sum(map(rows_with_entry, range(k))) + rank]


def question_3() -> list[float]:
    width = 0
    while 3 * rows_with_entry(width) >= ROWS:
        width += 1
    held = sum(min(length, width) for length in LENGTHS)
    return [width, width * ROWS - held, ENTRIES - held]


def question_4() -> list[float]:
    lengths = [4] * 31 + [900]
    numbers: list[float] = []
    for iterations in (max(lengths), sum(ceil(length / 32) for length in lengths)):
        numbers += [iterations, 100 * sum(lengths) / (32 * iterations)]
    return numbers


def question_5() -> list[float]:
    rows = 5_000_000
    without_x = 8 * 7 * rows + 2 * 4 * rows
    return [(without_x + x) / 3350e9 * 1e3 for x in (4 * rows, 32 * 7 * rows)]


def question_6() -> list[float]:
    return [100 * 8 / 12, 100 * 18 / 30, 8 * 30, 12 * 18]


def float_sum(terms: tuple[int, ...]) -> float:
    total = 0.0
    for term in terms:
        (total,) = struct.unpack("f", struct.pack("f", total + term))
    return total


def question_7() -> list[float]:
    terms = (16_777_216, 1, 1)
    return [*sorted(set(map(float_sum, permutations(terms))), reverse=True), float_sum(terms)]
