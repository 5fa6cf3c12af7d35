"""Runs every exercise on the GPU, and then the steps that have targets at their other settings.

Usage: measure.py [VARIABLE=value ...] > run.jsonl
"""

import json
import subprocess
import sys
from pathlib import Path

from targets import one_larger, read_ladders, read_targets

ROOT = Path(__file__).resolve().parents[2]


def run(*variables: str, setting: str = "") -> list[str]:
    """A step that fails is in the lines too, and results.py reports it."""
    command = ["make", "-s", "run", "BACKEND=gpu", "FORMAT=json", *sys.argv[1:], *variables]
    output = subprocess.run(
        command + setting.split(), cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False
    ).stdout
    for line in output.splitlines():
        print(json.dumps({**json.loads(line), "setting": setting}), flush=True)
    return output.splitlines()


def main() -> int:
    ladders, _ = read_ladders(run())
    sizes = {ladder.exercise: ladder.size for ladder in ladders}
    runs: dict[tuple[str, str], set[str]] = {}
    for target in read_targets():
        settings = [target.setting] if target.setting else []
        if target.any_size and target.exercise in sizes:
            settings.append(one_larger(target.setting, sizes[target.exercise]))
        for setting in settings:
            runs.setdefault((target.exercise, setting), set()).update(target.steps)
    for (exercise, setting), steps in runs.items():
        run(f"EX={exercise}", f"STEP={','.join(sorted(steps))}", setting=setting)
    return 0 if ladders else 1


if __name__ == "__main__":
    sys.exit(main())
