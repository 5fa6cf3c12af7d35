"""The numbers in the answers of Exercises/Chapter05/README.md."""

from itertools import count, product
from math import ceil

FLOAT_BYTES = 4
PEAK_GFLOPS, RIDGE_POINT = 67_000, 20


def tile_slots(m: int, n: int, k: int, tile: int) -> tuple[int, int, int]:
    """Runs the tiled kernel's tests, for its loads of A, its loads of B, and its zeros."""
    rows, columns, terms = (range(ceil(side / tile) * tile) for side in (m, n, k))
    from_a = from_b = slots = 0
    for row, column, start in product(rows, columns, terms[::tile]):
        from_a += row < m and start + column % tile < k
        from_b += start + row % tile < k and column < n
        slots += 2
    return from_a, from_b, slots - from_a - from_b


def question_1() -> list[float]:
    blocks = ceil(40 / 16) * ceil(90 / 16)
    return [blocks * 16 * 16, blocks]


def question_2() -> list[float]:
    peak, bandwidth = 24_000, 600

    def rate(flops: int, floats: int) -> float:
        return min(peak, bandwidth * flops / (floats * FLOAT_BYTES))

    at_ridge_point = next(flops for flops in count(1) if rate(flops, 2) == peak)
    return [peak / bandwidth, rate(2, 3), rate(100, 2), at_ridge_point]


def question_3() -> list[float]:
    m, n, k = 256, 192, 128
    from_a, from_b, _ = tile_slots(m, n, k, 32)
    return [2 * m * n * k, from_a + from_b, from_a / (m * k), from_b / (k * n)]


def question_4() -> list[float]:
    from_a, from_b, zeros = tile_slots(90, 40, 75, 16)
    return [ceil(75 / 16), from_a + from_b, zeros]


def question_5() -> list[float]:
    tile = next(t for t in count(1) if 2 * t**3 / (2 * t**2 * FLOAT_BYTES) >= RIDGE_POINT)
    return [tile, 2 * tile**2 * FLOAT_BYTES / 1024, tile**2]


def question_6() -> list[float]:
    shared_kib, warp_slots, warps = 228, 64, 128 // 32
    blocks = shared_kib // (20 + 1)
    return [100 * blocks * warps / warp_slots, shared_kib / (warp_slots // warps) - 1]


def question_7() -> list[float]:
    return [max(k for k in range(1, 100) if len(range(0, k, 16)) == 1)]


def question_8() -> list[float]:
    flops, body_bytes = 14, 12
    enough = next(tile for tile in count(1) if tile * flops / body_bytes > RIDGE_POINT)
    least_ms = 131_072**2 * flops / (PEAK_GFLOPS * 1e6)
    return [flops / body_bytes, 64 * flops / body_bytes, enough, least_ms]
