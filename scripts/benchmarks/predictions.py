"""Compares the emulator's predictions with times that were measured on a GPU.

Usage: predictions.py [--card h200] [--chart FILE.svg] [--most-error 0.2] SOURCE ...
A SOURCE is the manual's results.md, for the exercises; a times.tsv, for the kernels of the programs
beside it; or a sweeps.tsv, for the exercises' blocks. A times.tsv that lacks the card is taken
for the first that it has. Exits with 1 if a source's mean error is above the most.
"""

import argparse
import csv
import itertools
import json
import math
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TITLES = {"results": "the exercises", "times": "other kernels", "sweeps": "other blocks"}
RANKED_FROM, NEAR_BEST = 1.25, 1.05


@dataclass(frozen=True)
class Pair:
    group: str
    name: str
    measured: float
    predicted: float | None
    bound: str

    @property
    def error(self) -> float:
        return (self.predicted or math.nan) / self.measured - 1


def lab(card: str, *words: str) -> list[dict[str, Any]]:
    command = ["make", "-s", *words, "FORMAT=json", f"CARD={card}"]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def read_table(path: Path, key: str) -> dict[str, list[dict[str, str]]]:
    groups = defaultdict(list)
    with path.open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            groups[row[key]].append(row)
    return groups


def pair(group: str, name: str, ms: str, row: dict[str, Any]) -> Pair:
    bound = row.get("bound") or row.get("unpredicted") or row.get("reason", "")
    return Pair(group, name, float(ms), row.get("predicted_ms"), bound)


def of_programs(path: Path, card: str) -> Iterator[Pair]:
    """The table has a program's kernels in the order of their launches."""
    for program, times in read_table(path, "program").items():
        cards = [name.removesuffix("_ms") for name in times[0] if name.endswith("_ms")]
        card = card if card in cards else cards[0]
        kernels = lab(card, "explain", f"FILE={path.resolve().with_name(program)}.cu")
        for time, kernel in zip(times, kernels, strict=True):
            yield pair(program, time["kernel"], time[f"{card}_ms"], kernel)


def of_exercises(path: Path, card: str) -> Iterator[Pair]:
    found = lab(card, "run") + lab(card, "run", "STEP=library")
    rows = {(row["exercise"], row.get("case", ""), row["step"]): row for row in found}
    heading = r"^## ([a-z0-9-]+)(?:, (\S+))?\n\nSize (\S+),(.*?)(?=^## |\Z)"
    for topic, case, size, table in re.findall(heading, path.read_text(), re.MULTILINE | re.DOTALL):
        for step, ms in re.findall(r"^\| `(\S+)`[ *]+\| pass \| ([\d.]+) ", table, re.MULTILINE):
            row = rows[topic, case, step]
            if row.get("predicted_size", size) != size:
                row = {"unpredicted": "only at a smaller size"}
            yield pair(f"{topic} {case}".strip(), step, ms, row)


def of_sweeps(path: Path, card: str) -> Iterator[Pair]:
    for topic, times in read_table(path, "exercise").items():
        rows = {(row["step"], row["block"]): row for row in lab(card, "sweep", f"EX={topic}")}
        for time in times:
            row = rows[time["step"], time["block"]]
            yield pair(f"{topic} {time['step']}", time["block"], time[f"{card}_ms"], row)


def share(truths: list[bool]) -> str:
    return f"{sum(truths)} of {len(truths)} ({sum(truths) / max(len(truths), 1):.0%})"


def print_summary(source: Path, pairs: list[Pair]) -> float:
    predicted = [each for each in pairs if each.predicted]
    groups = defaultdict(list)
    for each in predicted:
        groups[each.group].append(each)
    errors = sorted(abs(each.error) for each in predicted)
    ranks = [
        (slow.predicted or 0) > (fast.predicted or 0)
        for group in groups.values()
        for slow, fast in itertools.permutations(group, 2)
        if slow.measured >= RANKED_FROM * fast.measured
    ]
    print(f"{source.name}: predicted {share([bool(each.predicted) for each in pairs])}")
    print(f"  error: mean {sum(errors) / len(errors):.1%}, median {errors[len(errors) // 2]:.1%}")
    print(f"  ranked right, where a quarter apart: {share(ranks)}")
    if source.stem == "sweeps":
        named = [
            min(group, key=lambda each: each.predicted or 0).measured
            <= NEAR_BEST * min(each.measured for each in group)
            for group in groups.values()
        ]
        print(f"  the block that is named is within 5% of the best: {share(named)}")
    return sum(errors) / len(errors)


def draw(path: Path, results: dict[Path, list[Pair]]) -> None:
    from matplotlib import rcParams
    from matplotlib.figure import Figure

    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "predictions"})
    figure = Figure(figsize=(5, 5), layout="tight")
    axes = figure.subplots()
    ends = [0.01, 1000]
    axes.fill_between(ends, [0.8 * ms for ms in ends], [1.2 * ms for ms in ends], color="#e4e7eb")
    for source, pairs in results.items():
        places = [(each.measured, each.predicted) for each in pairs if each.predicted]
        axes.loglog(*zip(*places, strict=True), ".", markersize=4, label=TITLES[source.stem])
    axes.set(xlabel="measured ms", ylabel="predicted ms", xlim=ends, ylim=ends)
    axes.legend(title="the band is 20% either way")
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--card", default="h100")
    parser.add_argument("--chart", type=Path)
    parser.add_argument("--most-error", type=float, default=math.inf)
    parser.add_argument("sources", nargs="+", type=Path)
    arguments = parser.parse_args()
    readers = {"results": of_exercises, "times": of_programs, "sweeps": of_sweeps}
    results = {path: list(readers[path.stem](path, arguments.card)) for path in arguments.sources}
    for each in itertools.chain(*results.values()):
        figures = f"{each.predicted:9.4f} {each.error:+6.0%}" if each.predicted else " " * 16
        print(f"{each.group:28} {each.name:24} {each.measured:9.4f} {figures}  {each.bound}")
    errors = [print_summary(source, pairs) for source, pairs in results.items()]
    if arguments.chart:
        draw(arguments.chart, results)
    return int(max(errors) > arguments.most_error)


if __name__ == "__main__":
    sys.exit(main())
