"""Chapter 6: sectors, banks, thread tiles and fragments."""

import struct
from collections import Counter
from collections.abc import Iterable
from math import ceil

LANES = range(32)


def passes(words: Iterable[int]) -> int:
    """The most different words that one bank must deliver."""
    return max(Counter(word % 32 for word in set(words)).values())


def to_bfloat16(value: float) -> float:
    (bits,) = struct.unpack("I", struct.pack("f", value))
    rounded = (bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000
    return float(struct.unpack("f", struct.pack("I", rounded))[0])


def question_1() -> list[float]:
    by_lane = [(t + 3, 31 - t, t // 4, 50 * t, 3 * t) for t in LANES]
    return [len({4 * index // 32 for index in request}) for request in zip(*by_lane, strict=True)]


def question_2() -> list[float]:
    return [passes(stride * t for t in LANES) for stride in (2, 7, 12, 64, 0)]


def question_3() -> list[float]:
    return [passes(t % 16 * pitch + t // 16 for t in LANES) for pitch in (16, 17, 18)]


def question_4() -> list[float]:
    rows, columns = 4, 8
    height, width = 16 * rows, 16 * columns
    return [(rows + columns) / (rows * columns), 2 * height * width / (4 * (height + width))]


def question_5() -> list[float]:
    coarsened, tiled = (ceil(640 / m) * ceil(768 / n) for m, n in [(16, 64), (128, 128)])
    return [coarsened, tiled, 100 * tiled / 132]


def question_6() -> list[float]:
    m, n, k = 1000, 600, 200
    tiles = ceil(m / 16) * ceil(n / 16)
    calls = tiles * ceil(k / 16)
    return [tiles, calls, 100 * m * n * k / (calls * 16**3)]


def question_7() -> list[float]:
    short = full = 0.0
    for _ in range(1000):
        short = to_bfloat16(short + 1)
        (full,) = struct.unpack("f", struct.pack("f", full + 1))
    return [short, full]


def question_8() -> list[float]:
    def passes_at(pitch: int) -> int:
        return passes(row * pitch // 2 + word for row in range(8) for word in range(4))

    padding = next(extra for extra in range(1, 64) if 2 * (64 + extra) % 16 == 0)
    return [passes_at(64), padding, passes_at(64 + padding)]
