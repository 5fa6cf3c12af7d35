"""Builds the book and checks its links, navigation and index. Usage, at the root: book.py"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

SITE = Path("build/book")


class BuiltPage(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.anchors = {""}
        self.links: set[str] = set()
        self.loads: set[str] = set()
        self.in_navigation = False
        self.text = path.read_text(encoding="utf-8")
        self.feed(self.text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        self.anchors.add(values.get("id", ""))
        (self.links if tag == "a" else self.loads).add(values.get("href", values.get("src", "")))
        self.in_navigation |= "md-nav__link--active" in values.get("class", "")


def leads_somewhere(link: str, start: str, site: dict[str, BuiltPage]) -> bool:
    """From file://, a link to a folder or from the root leads nowhere."""
    parts = urlsplit(link)
    name = os.path.join(os.path.dirname(start), unquote(parts.path)) if parts.path else start
    name = os.path.normpath(name)
    if name in site:
        return unquote(parts.fragment) in site[name].anchors
    return not name.startswith(("/", "..")) and (SITE / name).is_file()


def check_links(site: dict[str, BuiltPage]) -> Iterator[str]:
    for name, page in site.items():
        for link in page.links | page.loads:
            if not urlsplit(link).scheme and not leads_somewhere(link, name, site):
                yield f"{name}: {link} leads nowhere"
        yield from (f"{name}: loads {link}" for link in page.loads if urlsplit(link).netloc)


def written_pages() -> set[str]:
    paths = [*Path().glob("*.md"), *Path("Blogs").rglob("*.md"), *Path("Exercises").rglob("*.md")]
    return {path.with_suffix(".html").as_posix().replace("README.", "index.") for path in paths}


def check_navigation(site: dict[str, BuiltPage]) -> Iterator[str]:
    for name in written_pages():
        language, word = ("zh", "术语表") if name.startswith("Blogs/zh/") else ("en", "Glossary")
        if name not in site or not site[name].in_navigation:
            yield f"{name} is not in the navigation"
        elif f'<html lang="{language}"' not in site[name].text or word not in site[name].text:
            yield f"{name} is not set in its language, {language}"


def check_index(site: dict[str, BuiltPage]) -> Iterator[str]:
    index = (SITE / "search/search_index.json").read_text(encoding="utf-8")
    if not (SITE / "search/search_index.js").read_text(encoding="utf-8").endswith(index):
        yield "the index for file:// differs from the server's"
    sections = json.loads(index)["docs"]
    locations = {section["location"] for section in sections}
    for location in locations:
        if not leads_somewhere(location, "index.html", site):
            yield f"the index has {location}, which leads nowhere"
    for name in written_pages() ^ {location for location in locations if "#" not in location}:
        yield f"{name} is either a page or in the index, and must be both"
    for word in ["coalesc", "__syncthreads", "共享内存"]:
        if not any(word in section["text"] for section in sections):
            yield f"the index lacks {word}"


def check_rendering(site: dict[str, BuiltPage]) -> Iterator[str]:
    for name, sign in [
        ("Blogs/Chapter01.html", 'class="formula display"'),
        ("Blogs/Chapter01.html", "<mfrac>"),
        ("Blogs/Chapter02.html", '<span class="kr">__global__</span>'),
        ("Exercises/Chapter02/index.html", "</summary>\n<p>"),
        ("Exercises/Chapter02/Exercise01-vector-multiply/solution.cu.html", 'id="L7"'),
    ]:
        if sign not in site[name].text:
            yield f"{name} lacks {sign}"


def main() -> int:
    subprocess.run(["make", "book"], check=True)
    site = {path.relative_to(SITE).as_posix(): BuiltPage(path) for path in SITE.rglob("*.html")}
    status = 0
    for check in [check_links, check_navigation, check_index, check_rendering]:
        faults = sorted(check(site))
        print("\n".join(faults) or f"ok: {check.__name__}")
        status |= bool(faults)
    return status


if __name__ == "__main__":
    sys.exit(main())
