"""Has each exercise that can save a picture draw a small one."""

from __future__ import annotations

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from lab import ROOT, call_lab, topic_of
from wording import say

SMALL_IMAGE = "480x320"


@dataclass
class Picture:
    """Without data, the caption says why."""

    topic: str
    caption: str
    data: bytes = b""
    kind: str = ""


def draw(folder: Path, facts: dict[str, str], variables: dict[str, str]) -> Picture:
    # INPUT sets the size, and a whole photo would be tens of megabytes as a PNG.
    size = SMALL_IMAGE if facts["size_form"] == "WxH" else facts["emulator_size"]
    size, ending = ("", "jpeg") if variables.get("INPUT") else (size, facts["picture"])
    kind = "svg+xml" if ending == "svg" else ending
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, f"picture.{ending}")
        outcome = call_lab("run", folder, {**variables, "SIZE": size, "OUTPUT": str(path)})
        if outcome.status == 0 and path.exists():
            caption = f"size {outcome.rows[0]['size']}"
            return Picture(topic_of(folder), caption, path.read_bytes(), kind)
    failed = [row["step"] for row in outcome.rows if row.get("status") == "fail"]
    cause = f"step {failed[0]} failed" if failed else outcome.cause
    return Picture(topic_of(folder), cause.replace(f"OUTPUT={path}: ", ""))


def draw_pictures(folders: list[Path], variant: str, variables: dict[str, str]) -> list[Picture]:
    pictures: list[Picture] = []
    for folder in folders:
        built = ROOT / "build" / variant / folder.relative_to(ROOT)
        facts = json.loads((built / "facts.json").read_text())
        if "picture" not in facts:
            continue
        say(f"Drawing the picture of {topic_of(folder)} ...")
        # Each run without stb would wait for its download to fail again.
        if facts["picture"] == "png" and (ROOT / "build/deps/stb.state").read_text() == "missing\n":
            pictures.append(Picture(topic_of(folder), "it needs stb: apt install libstb-dev"))
        else:
            pictures.append(draw(folder, facts, variables))
    return pictures
