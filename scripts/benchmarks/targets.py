"""The speed targets of targets.tsv, and the ladders of a run that they are judged on."""

import csv
import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Row = dict[str, Any]

# What a target with any_size must keep of its measure, at a size one larger in each dimension.
KEPT_AT_ANY_SIZE = 0.8
NOISE = 1.03


@dataclass(frozen=True)
class Target:
    exercise: str
    step: str
    measure: str
    least: float
    any_size: bool
    only: str = ""  # The one case that it holds for, or a setting such as RADIUS=2 or SIZE=9x9.

    @property
    def setting(self) -> str:
        return self.only if "=" in self.only else ""

    @property
    def steps(self) -> list[str]:
        """Those that must run for it to be measured."""
        rivals = [self.measure.removeprefix("vs_")] if self.measure.startswith("vs_") else []
        return [self.step, *rivals]


@dataclass
class Ladder:
    """The steps of one exercise, on one case at one setting."""

    exercise: str
    case: str
    size: str
    rows: list[Row]

    @property
    def title(self) -> str:
        return f"{self.exercise}, {self.case}" if self.case else self.exercise

    def row(self, step: str) -> Row:
        return next((row for row in self.rows if row["step"] == step), {})

    def unmarked_descents(self) -> list[str]:
        """The steps that lose to the one above by more than the noise, and give no reason."""
        timed = [row for row in self.rows if "ms" in row and not row["step"].startswith("library")]
        return [
            row["step"]
            for place, row in enumerate(timed[1:])
            if row["ms"] > NOISE * timed[place]["ms"] and "slower" not in row
        ]

    def measure(self, step: str, measure: str) -> float:
        """A field of the step, or with vs_STEP its speed against that step. NaN if it has none."""
        if measure.startswith("vs_"):
            other = self.row(measure.removeprefix("vs_"))
            return float(other.get("ms", math.nan) / self.row(step).get("ms", math.nan))
        row = self.row(step)
        if measure == "tokens_a_second":
            return float(1000 / row.get("ms_per_token", math.nan))
        if measure == "of_slowest_stage":
            return float(row.get("slowest_stage_ms", math.nan) / row.get("ms", math.nan))
        return float(row.get(measure, math.nan))


def read_targets() -> list[Target]:
    with Path(__file__).with_name("targets.tsv").open() as file:
        _, *lines = csv.reader(file, delimiter="\t")
    return [
        Target(exercise, step, measure, float(least), any_size == "yes", *only)
        for exercise, step, measure, least, any_size, *only in lines
    ]


def one_larger(setting: str, size: str) -> str:
    larger = "x".join(str(int(length) + 1) for length in size.split("x"))
    return f"{setting} SIZE={larger}".strip()


def read_ladders(lines: Iterable[str]) -> tuple[list[Ladder], dict[tuple[str, str], Ladder]]:
    """The ladders at their defaults, and all of them by title and measure.py's `setting`."""
    ladders: dict[tuple[str, str], Ladder] = {}
    for row in map(json.loads, filter(str.strip, lines)):
        if row["exercise"] != "device-query":
            new = Ladder(row["exercise"], row.get("case", ""), row.get("size", ""), [])
            ladders.setdefault((new.title, row.get("setting", "")), new).rows.append(row)
    return [ladder for (_, setting), ladder in ladders.items() if not setting], ladders
