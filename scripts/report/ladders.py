"""Groups steps into ladders, and decides what may be compared with a base."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from rows import (
    TEXTS,
    Row,
    as_shown,
    is_emulated,
    is_step,
    is_timed,
    kind_of_times,
    ladder_name,
    machine_name,
)


def dimensions(typed: str) -> list[object]:
    """Equal for the spellings of one size: 1e3 and 1000, or 2^3 and 8x8."""
    sides: list[object] = []
    for side in typed.lower().split("x"):
        power = re.fullmatch(r"(\d{1,9})\^(\d{1,2})", side)
        try:
            sides.append(int(power[1]) ** int(power[2]) if power else float(side))
        except ValueError:
            sides.append(side)
    return sides[:1] if len(set(sides)) == 1 else sides


def job_settings(row: Row) -> list[str]:
    """The size and the exercise's own variables, which drivers print between block and status."""
    names = list(row)
    own = names[names.index("block") + 1 : names.index("status")]
    return ["size", *(name for name in own if name not in TEXTS)]


def differing(names: list[str], row: Row, base: Row) -> list[str]:
    return [
        name for name in names if dimensions(str(row.get(name))) != dimensions(str(base.get(name)))
    ]


def speedup(row: Row | None, base: Row | None) -> float | None:
    """Only for the same job on the same back end; above 1, this run is faster."""
    if not (row and base and is_timed(row) and is_timed(base)):
        return None
    if row["backend"] != base["backend"] or differing(job_settings(row), row, base):
        return None
    if differing(["predicted_size"], row, base):
        return None
    return float(base["ms"] / row["ms"])


@dataclass
class Ladder:
    name: str
    rows: dict[str, Row] = field(default_factory=dict)
    base: dict[str, Row] = field(default_factory=dict)

    @property
    def first(self) -> Row:
        return next(iter(self.rows.values()))

    @property
    def steps(self) -> list[str]:
        return list({**self.rows, **self.base})

    @property
    def mixes_times(self) -> bool:
        kinds = {kind_of_times(rows.values()) for rows in (self.rows, self.base) if rows}
        return len(kinds) > 1

    def differences(self) -> list[str]:
        """A sentence for each way in which the base is not the same experiment."""
        sentences = []
        for step, base in self.base.items():
            row = self.rows.get(step, self.first)
            if is_emulated(row) != is_emulated(base):
                sentences.append(
                    f"The back ends differ: {machine_name(row)} here, {machine_name(base)} in the "
                    "base. Only times of one kind have a ratio."
                )
            for name in differing(job_settings(row), row, base):
                sentences.append(
                    f"The {name} differs: {row[name]} here, {base.get(name, 'none')} in the base"
                    + ("." if self.mixes_times else ", so the times have no ratio.")
                )
            cards = row.get("predicted_for"), base.get("predicted_for")
            if all(cards) and cards[0] != cards[1]:
                sentences.append(f"The card differs: {cards[0]} here, {cards[1]} in the base.")
            if row["block"] != base["block"]:
                sentences.append(
                    f"The block differs: {row['block']} here, {base['block']} in the base."
                )
        return list(dict.fromkeys(sentences))


def group_ladders(rows: list[Row], base: list[Row]) -> list[Ladder]:
    ladders: dict[str, Ladder] = {}
    for row in filter(is_step, rows):
        name = ladder_name(row)
        ladders.setdefault(name, Ladder(name)).rows[row["step"]] = as_shown(row)
    for row in base:
        if ladder_name(row) in ladders:
            ladders[ladder_name(row)].base[row["step"]] = as_shown(row)
    return list(ladders.values())
