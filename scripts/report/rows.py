"""The JSON Lines of `make run`, and the reader of a saved run."""

import io
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wording import Refusal

Row = dict[str, Any]

REQUIRED = ("exercise", "step", "backend", "device", "size", "block", "status")
TEXTS: tuple[str, ...] = (*REQUIRED, "case", "reason", "unit", "note", "slower", "sampling")
TEXTS += ("predicted_for", "predicted_size", "predicted_unit", "bound", "unpredicted")
NUMBERS = (
    *("ms", "ms_with_copies", "rate", "of_peak", "vs_cpu", "vs_library"),
    *("bytes", "flops", "copy_rate", "fma_rate", "rsqrt_rate"),
    *("predicted_ms", "predicted_rate", "predicted_of_peak"),
)
CHOICES = {"backend": ("gpu", "cpu"), "status": ("pass", "fail", "skip")}
# Beyond any measurement, and close enough to 1 that no quotient of them overflows.
LEAST, MOST = 1e-30, 1e30

# Comments, and what make and the lab print around the rows.
CHATTER = re.compile(
    r"$|#|//|g?make(\[\d+\])?: |\d+ exercises passed|left out: |Building for |Fetched stb"
)
HOW_TO_SAVE = "save a run with make run FORMAT=json > saved.jsonl"


def is_emulated(row: Row) -> bool:
    return bool(row["backend"] == "cpu")


def is_predicted(row: Row) -> bool:
    """Also where there is no number. Older runs on the emulator have only its own times."""
    return "predicted_ms" in row or "unpredicted" in row


def as_shown(row: Row) -> Row:
    """With the predicted figures in place of the emulator's own time."""
    if not is_predicted(row):
        return row
    shown = {name: value for name, value in row.items() if name != "ms"}
    names = [name for name in ("ms", "rate", "unit", "of_peak") if f"predicted_{name}" in row]
    return {**shown, **{name: row[f"predicted_{name}"] for name in names}}


def kind_of_times(rows: Iterable[Row]) -> str:
    """The word that goes before "ms", if any."""
    kinds = {"predicted " if is_predicted(row) else "emulated " for row in rows if is_emulated(row)}
    return max(kinds, default="")


def is_step(row: Row) -> bool:
    """The other rows describe a device."""
    return bool(row["size"])


def is_timed(row: Row) -> bool:
    return row["status"] == "pass" and bool(row.get("ms"))


def ladder_name(row: Row) -> str:
    return str(row["exercise"]) + (f" ({row['case']})" if row.get("case") else "")


def step_key(row: Row) -> tuple[str, str]:
    return ladder_name(row), row["step"]


def machine_name(row: Row) -> str:
    return "the CPU emulator" if is_emulated(row) else str(row["device"])


def vet_field(name: str, value: object) -> None:
    shown = f'"{name}" is {json.dumps(value)[:40]}'
    if name in TEXTS and not isinstance(value, str):
        raise ValueError(f"{shown}, not a string")
    if name in CHOICES and value not in CHOICES[name]:
        raise ValueError(f"{shown}, not one of {', '.join(CHOICES[name])}")
    if name in NUMBERS:
        if isinstance(value, bool) or not isinstance(value, (int, float)):
            raise ValueError(f"{shown}, not a number")
        if value != 0 and not LEAST <= value <= MOST:
            raise ValueError(f"{shown}, not 0 or from {LEAST:g} to {MOST:g}")


def parse_row(line: str) -> Row:
    """Raises ValueError with the cause. A null counts as an absent field."""
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON at column {error.colno} ({error.msg})") from error
    except RecursionError as error:
        raise ValueError("nested too deeply to be a row") from error
    if not isinstance(fields, dict):
        raise ValueError("not a JSON object")
    row = {name: value for name, value in fields.items() if value is not None}
    for name in REQUIRED:
        if name not in row:
            raise ValueError(f'"{name}" is missing')
    for name, value in row.items():
        vet_field(name, value)
    return row


def vet_same_run(row: Row, earlier: dict[int, Row]) -> None:
    for number, other in earlier.items():
        if machine_name(other) != machine_name(row):
            raise ValueError(
                f"it ran on {machine_name(row)}, but line {number} on {machine_name(other)}"
            )
        if step_key(other) == step_key(row):
            raise ValueError(f"step {row['step']} of {ladder_name(row)} repeats line {number}")


def read_base(name: str) -> list[Row]:
    """Returns the steps of one run on one device: at least one, and none twice."""
    try:
        data = Path(name).read_bytes()
    except OSError as error:
        raise Refusal(f"BASE={name}: {error.strerror}; {HOW_TO_SAVE}") from error
    text = data.decode(json.detect_encoding(data), errors="replace")
    steps: dict[int, Row] = {}
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if CHATTER.match(line.strip()):
            continue
        try:
            row = parse_row(line.rstrip())
            if is_step(row):
                vet_same_run(row, steps)
                steps[number] = row
        except ValueError as error:
            raise Refusal(f"BASE={name}: line {number}: {error}; {HOW_TO_SAVE}") from error
    if not steps:
        raise Refusal(f"BASE={name}: it has no steps; {HOW_TO_SAVE}")
    return list(steps.values())
