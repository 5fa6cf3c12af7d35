"""Tests the BASE reader on seeded random files, and the pages of GPU runs, without a GPU.

Usage: test_report.py SCRATCH_FOLDER. Prints an ok:, FAIL: or skip: line for each test.
"""

import json
import random
import re
import sys
from pathlib import Path

import charts
from page import Report, render
from pictures import Picture
from roofline import counted_roofline, measured_roofline
from rows import Row, read_base
from wording import Refusal

ROUNDS = 300
AWKWARD = '<script>&"$\\frac{$ 步\u2028\ud800'
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
CHATTER = ["", "  ", "# ran on Monday", "// mine", "make[1]: Entering directory '/a b'"]


def step(name: str, **fields: object) -> Row:
    place = {"exercise": "sum", "step": name, "backend": "gpu", "device": "GPU X"}
    job = {"size": "1000", "block": "64", "keep": 50, "status": "pass"}
    figures = {"ms": 2, "rate": 4, "unit": "GB/s", "bytes": 8e6, "flops": 2e6, "copy_rate": 10}
    return {**place, **job, **figures, **fields}


def random_run(chance: random.Random) -> list[Row]:
    return [
        step(f"{number}{chance.choice(AWKWARD[:-1])}", ms=10 ** chance.uniform(-9, 9))
        for number in range(chance.randint(1, 6))
    ]


def saved_lines(rows: list[Row], chance: random.Random) -> list[str]:
    lines = [json.dumps(row, ensure_ascii=chance.random() < 0.5) for row in rows]
    for chatter in chance.choices(CHATTER, k=chance.randint(0, 4)):
        lines.insert(chance.randint(0, len(lines)), chatter)
    return lines


def save(path: Path, lines: list[str], chance: random.Random) -> None:
    ending = chance.choice(["\n", "\r\n", "\r"])
    text = ending.join(lines) + chance.choice(["", ending])
    path.write_bytes(text.encode(chance.choice(ENCODINGS)))


def refusal_of(path: Path) -> str:
    try:
        read_base(str(path))
    except Refusal as refusal:
        return str(refusal)
    return ""


def reads_the_same(path: Path, chance: random.Random) -> bool:
    rows = random_run(chance)
    save(path, saved_lines(rows, chance), chance)
    return read_base(str(path)) == rows


def names_the_wrong_line(path: Path, chance: random.Random) -> bool:
    rows = random_run(chance)
    wrong_lines = {
        "not JSON": json.dumps(step("cut"))[: chance.randint(1, 100)],
        "not a JSON object": "[1]",
        '"status" is missing': json.dumps(step("x", status=None)),
        "not a number": json.dumps(step("x", ms=chance.choice(["1", True, []]))),
        "not 0 or from": json.dumps(step("x", ms=chance.choice([-1, float("nan"), 10**400]))),
        "not a string": json.dumps(step("x", size=1000)),
        "not one of": json.dumps(step("x", backend="tpu")),
        "it ran on the CPU emulator": json.dumps(step("x", backend="cpu")),
        "repeats line": json.dumps(rows[0]),
    }
    cause = chance.choice(list(wrong_lines))
    lines = [*saved_lines(rows, chance), wrong_lines[cause]]
    save(path, lines + CHATTER, chance)
    refusal = refusal_of(path)
    return refusal.startswith(f"BASE={path}: line {len(lines)}: ") and cause in refusal


def survives_damage(path: Path, chance: random.Random) -> bool:
    save(path, saved_lines(random_run(chance), chance), chance)
    data = bytearray(path.read_bytes())
    for _ in range(chance.randint(1, 4)):
        data[chance.randrange(len(data))] = chance.randrange(256)
    path.write_bytes(data)
    return refusal_of(path).startswith(f"BASE={path}: ") or bool(read_base(str(path)))


def page_of(rows: list[Row], base: list[Row]) -> str:
    return render(Report("", {}, rows, "old.jsonl", base))


def page_verdicts() -> dict[str, bool]:
    rows = [step("tuned")]
    same = page_of(rows, [step("tuned", ms=6, size="1e3", block="32")])
    other_job = page_of(rows, [step("tuned", size="2000", keep=10)])
    emulated = page_of(rows, [step("tuned", backend="cpu")])
    fields = ["exercise", "device", "size", "block", "unit", "note"]
    odd = [step(AWKWARD, **dict.fromkeys(fields, AWKWARD))]
    escaped = page_of(odd, odd)
    lost = render(Report("", {}, rows, pictures=[Picture("sum", "stb is missing")]))
    measured = measured_roofline(rows).points[0]
    kernel = {"exercise": "sum", "step": "tuned", "job_flops": 800, "global_bytes_moved": 200}
    bound = counted_roofline(rows, [kernel, kernel]).points[0]
    return {
        "a GPU's step is at flops/bytes and flops/time": measured.intensity == 0.25
        and abs(measured.height - 1) < 1e-9,
        "an emulated step's bound sums its kernels": (bound.intensity, bound.height) == (2, 10),
        "a missing roof is said to be": "10 GB/s; the flat one is the FMA rate, not" in same,
        "one job has a ratio, however its size is spelled": "<td>3x</td>" in same,
        "another block is named": "The block differs: 64 here, 32 in the base" in same,
        "another job is named, and has no ratio": "The keep differs: 50 here, 10" in other_job
        and "The size differs" in other_job
        and "vs base" not in other_job,
        "an emulated base has no ratio to a GPU": "base emulated ms" in emulated
        and "vs base" not in emulated,
        "text from JSON is escaped": "<script" not in escaped
        and b"&lt;script&gt;" in escaped.encode(),
        "a missing picture is explained": "No picture of sum: stb is missing" in lost,
    }


def charts_are_literal() -> bool:
    page = page_of([step("$x$"), step("idle", exercise="fill", flops=0)], [])
    texts = re.findall(r"<text[^>]*>([^<]*)</text>", page)
    return texts.count("$x$") == 2 and "no flops" in texts


def main() -> int:
    path = Path(sys.argv[1], "random.jsonl")
    verdicts = page_verdicts()
    for test in (reads_the_same, names_the_wrong_line, survives_damage):
        seeds = [seed for seed in range(ROUNDS) if not test(path, random.Random(seed))]
        name = f"the BASE reader {test.__name__.replace('_', ' ')}"
        verdicts[name + (f" (seed {seeds[0]})" if seeds else "")] = not seeds
    if charts.WHY_NO_CHARTS:
        print("skip: the charts need matplotlib")
    else:
        verdicts["charts name each step literally, and show jobs without flops"] = (
            charts_are_literal()
        )
    for name, passed in verdicts.items():
        print(f"{'ok' if passed else 'FAIL'}: {name}")
    return 0 if all(verdicts.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
