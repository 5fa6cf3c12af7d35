"""Checks the notes against the project. Blogs/manual/writing.md has the rules.

Usage: check.py text [PAGE ...]                      excerpts, formulas, links, answers, twins
       check.py commands [PAGE ...] [NAME=value ...]  the variables go to every make
       check.py stamp PAGE ...                        these Chinese pages are up to date
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from answers import check_answers
from commands import check_commands
from excerpts import check_excerpts
from formulas import check_formulas
from links import check_links
from pages import Page, all_pages
from twins import check_twins, stamp

ROOT = Path(__file__).resolve().parents[2]


def check_text(pages: list[Page]) -> Iterator[str]:
    for page in pages:
        yield from check_excerpts(page)
        yield from check_formulas(page)
        yield from check_links(page)
        yield from check_answers(page)
    names = {page.name for page in pages}
    yield from (f for f in check_twins(all_pages(pages[0].root)) if f.partition(":")[0] in names)


def main(mode: str = "", *arguments: str) -> int:
    named = [Page(ROOT, Path(name).resolve()) for name in arguments if "=" not in name]
    pages = named or all_pages(ROOT)
    if mode == "stamp" and named:
        for page in named:
            stamp(page)
        return 0
    if mode == "text":
        faults = check_text(pages)
    elif mode == "commands":
        faults = check_commands(pages, [word for word in arguments if "=" in word])
    else:
        sys.exit(__doc__)
    count = 0
    for fault in faults:
        print(fault, flush=True)
        count += 1
    print(f"{len(pages)} pages, {count} faults")
    return int(count > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
