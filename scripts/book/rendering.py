"""Markdown as GitHub reads it, and source files, in the HTML that the theme styles."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from formulas import FORMULA_TOKENS, markdown_with_formulas, mathml
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from math_core import LatexError
from mdit_py_plugins.anchors import anchors_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import TextLexer, find_lexer_class_for_filename, get_lexer_by_name
from pygments.util import ClassNotFound


def highlighted_lines(code: str, lexer: Lexer) -> list[str]:
    lexer.stripnl = False
    return highlight(code, lexer, HtmlFormatter(nowrap=True)).split("\n")[:-1]


def code_block(lines: list[str]) -> str:
    code = "\n".join(lines)
    return f'<div class="highlight"><pre><code>{code}</code></pre></div>\n'


def formula(tex: str, displayed: bool) -> str:
    """One that does not convert stays as it was written. The notes' checks refuse it."""
    try:
        markup = mathml(tex, displayed)
    except LatexError:
        markup = f"<code>{escape(tex)}</code>"
    kind = "display" if displayed else "in-text"
    return f'<span class="formula {kind}">{markup}</span>'


def render_math(_: RendererHTML, tokens: Sequence[Token], index: int, *__: object) -> str:
    return formula(tokens[index].content, displayed=tokens[index].type != "math_inline")


def render_fence(_: RendererHTML, tokens: Sequence[Token], index: int, *__: object) -> str:
    code, language = tokens[index].content, tokens[index].info.strip().partition(" ")[0]
    if language == "math":
        return formula(code, displayed=True)
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    return code_block(highlighted_lines(code, lexer))


MARKDOWN = markdown_with_formulas().use(anchors_plugin, max_level=6)
MARKDOWN.add_render_rule("fence", render_fence)
for rule in FORMULA_TOKENS:
    MARKDOWN.add_render_rule(rule, render_math)


def render_markdown(path: Path) -> str:
    return str(MARKDOWN.render(path.read_text(encoding="utf-8-sig")))


def render_source(path: Path) -> str:
    """Line 7 has the anchor L7, as on GitHub."""
    lexer = find_lexer_class_for_filename(path.name) or TextLexer
    lines = highlighted_lines(path.read_text(encoding="utf-8-sig", errors="replace"), lexer())
    return code_block(
        [f'<span class="line" id="L{n}">{line}</span>' for n, line in enumerate(lines, start=1)]
    )


def render_folder(path: Path) -> str:
    """Without hidden files, caches and the learner's own kernels."""
    left_out = [".*", "__pycache__", "mine.cu", "mine-*.cu"]
    entries = [entry for entry in sorted(path.iterdir()) if not any(map(entry.match, left_out))]
    return str(MARKDOWN.render("".join(f"- [`{e.name}`](<{e.name}>)\n" for e in entries)))
