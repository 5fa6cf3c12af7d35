"""Writes the page and its run, without harming any other file."""

import itertools
import json
import os
import tempfile
from pathlib import Path

from rows import Row


def save_run(page: Path, rows: list[Row]) -> Path:
    """Takes the first free name of x.jsonl, x-2.jsonl, ..., so that no run is ever replaced."""
    for number in itertools.count(1):
        path = page.with_name(f"{page.stem}{f'-{number}' if number > 1 else ''}.jsonl")
        try:
            with path.open("x", encoding="utf-8") as file:
                file.writelines(json.dumps(row) + "\n" for row in rows)
        except FileExistsError:
            continue
        except OSError:
            path.unlink(missing_ok=True)
            raise
        break
    return path


def replace_page(page: Path, text: str) -> None:
    target = Path(os.path.realpath(page))
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".report-") as scratch:
        draft = Path(scratch, "page")
        draft.write_text(text, encoding="utf-8")
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
