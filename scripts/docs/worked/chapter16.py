"""The numbers in the answers of chapter 16."""

from math import exp, isqrt

BATCH, CHANNELS, MAPS, IN_SIDE, FILTER = 4, 24, 40, 32, 5
SIDE = IN_SIDE - FILTER + 1
TERMS, PIXELS = CHANNELS * FILTER**2, BATCH * SIDE**2


def question_1() -> list[float]:
    return [SIDE, SIDE, 4 * MAPS * TERMS, 2 * MAPS * PIXELS * TERMS]


def question_2() -> list[float]:
    return [TERMS, PIXELS, TERMS * PIXELS / (BATCH * CHANNELS * IN_SIDE**2)]


def index_in_x(plane: int, place: int, side: int) -> int:
    """A place counts row by row through a square of this side, in the corner of the plane."""
    row, column = divmod(place, side)
    return (plane * IN_SIDE + row) * IN_SIDE + column


def question_3() -> list[float]:
    image, place = divmod(1000, SIDE**2)
    start = index_in_x(image * CHANNELS, place, SIDE)
    offset = index_in_x(*divmod(57, FILTER**2), FILTER)
    return [start, offset, start + offset]


def question_4() -> list[float]:
    block, side, maps = 16, 1, 4
    return [4 * ((block + side - 1) ** 2 + maps * side**2) / (maps * (block * side) ** 2)]


def question_5() -> list[float]:
    floats, heads = 16 * 2**30 // 4, 32
    return [isqrt(floats // heads), floats // (4 * heads * 64)]


def question_6() -> list[float]:
    shrink = exp(1 - 3)
    return [(10 * shrink + 6) / (2 * shrink + 3)]


def question_7() -> list[float]:
    starts = range(0, 4096, 64)
    pairs = [(query, key) for query in starts for key in starts if key <= query + 63]
    partly_hidden = sum(key + 63 > query for query, key in pairs)
    return [len(pairs), 100 * len(pairs) / len(starts) ** 2, partly_hidden]


def question_8() -> list[float]:
    weights = [exp(score - 101) for score in (101, 100)]
    return [weight / sum(weights) for weight in weights]


def question_9() -> list[float]:
    sides = (2, 4)
    savings = [9 * side**2 / (side + 2) ** 2 for side in sides]
    return [*savings, *((side + 2) ** 2 / side**2 for side in sides)]
