"""Runs the lab's other commands, and collects their JSON Lines."""

from __future__ import annotations

import json
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from rows import Row
from wording import say

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Outcome:
    status: int = 0
    rows: list[Row] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)

    @property
    def cause(self) -> str:
        errors = [line for line in self.messages if line.startswith("error: ")]
        lines = errors or self.messages or [f"it ended with status {self.status}"]
        return lines[-1].removeprefix("error: ")


def topic_of(folder: Path) -> str:
    return re.sub(r"^Exercise\d+-", "", folder.name)


def as_row(line: str) -> Row | None:
    try:
        row = json.loads(line)
    except ValueError:
        return None
    return row if isinstance(row, dict) and "exercise" in row and "step" in row else None


def call_lab(
    goal: str, folder: Path, variables: dict[str, str], expected: int = 0, relay: bool = False
) -> Outcome:
    """Shows progress through `expected` exercises, and with `relay` the lab's own messages."""
    settings = [f"{name}={value}" for name, value in {**variables, "FORMAT": "json"}.items()]
    outcome = Outcome()
    seen: set[str] = set()
    with subprocess.Popen(
        [str(ROOT / "build/bin/lab"), goal, *settings],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            if row := as_row(line):
                outcome.rows.append(row)
                if expected and row["exercise"] not in seen:
                    seen.add(row["exercise"])
                    say(f"  [{len(seen)}/{expected}] {row['exercise']}")
            elif line.strip():
                outcome.messages.append(line.rstrip())
                if relay:
                    say(line.rstrip())
    outcome.status = process.returncode
    return outcome
