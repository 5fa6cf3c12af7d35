"""The numbers in the answers of chapter 17."""

import cmath
import math

VOXELS, SAMPLES = 65_536, 10_000


def question_1() -> list[float]:
    mu = (1j).conjugate() * (3 + 4j)
    added = mu * cmath.exp(2j * math.pi * (2 * 0.25 + 1 * -0.25))
    return [added.real, added.imag]


def question_2() -> list[float]:
    atomics = 2 * VOXELS * SAMPLES
    return [atomics, atomics / (2 * VOXELS), atomics / 5e10 * 1e3]


def question_3() -> list[float]:
    return [6 * VOXELS * SAMPLES, 3 * 2 * 4]


def question_4() -> list[float]:
    samples = 100_000
    chunks = [min(2048, samples - first) for first in range(0, samples, 2048)]
    return [len(chunks), chunks[-1], len(chunks) * 3 * 8 / samples]


def question_5() -> list[float]:
    """A pass for each different address among a warp's lanes."""
    return [len({lane * stride for lane in range(32)}) for stride in (8, 0)]


def question_6() -> list[float]:
    return [2 * 128**3 * 300_000 / (80 * 1.5e9 * 16)]


def question_7() -> list[float]:
    spacing = 2.0 ** (math.floor(math.log2(1000)) - 23)
    return [spacing / 2]
