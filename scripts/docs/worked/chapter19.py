"""Chapter 19: a table of distances, and the cost of its waits."""


def question_1() -> list[float]:
    row = list(range(len("WRAPS") + 1))
    for i, letter in enumerate("WARP", 1):
        above, row = row, [i]
        for j, other in enumerate("WRAPS", 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (letter != other)))
    return [*row, row[-1]]


def question_2() -> list[float]:
    m, n, endless = 1000, 4000, 10**12
    return [m * n, m + n - 1, m * n / (m + n - 1), m * endless / (m + endless - 1)]


def question_3() -> list[float]:
    sides = (32, 128, 512)
    launches = [2 * (4096 // side) - 1 for side in sides]
    steps = [2 * side - 1 for side in sides]
    times = [count * (3e-3 + each * 30e-6) for count, each in zip(launches, steps, strict=True)]
    return [*launches, *steps, *times]


def question_4() -> list[float]:
    square, wide = (128 + width - 1 for width in (128, 1024))
    return [100 * 128 / square, wide, 100 * 1024 / wide]


def question_6() -> list[float]:
    launches = 10_000 * (128 + 128 + 1)
    return [launches, launches * 3e-6]


def question_7() -> list[float]:
    return [(5 + 45) / (5 + 45 / 30), (5 + 45) / 5]


def question_8() -> list[float]:
    column = (5, 4, 4, 5, 6, 5)
    plus = sum(1 << k for k in range(5) if column[k + 1] > column[k])
    minus = sum(1 << k for k in range(5) if column[k + 1] < column[k])
    return [plus, minus, column[0] + plus.bit_count() - minus.bit_count()]
