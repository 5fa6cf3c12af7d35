"""Formulas become MathML, which browsers draw themselves, so the book needs no script for them."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pages import Page, line_of

CONVERTER = LatexToMathML(fancy_error=False)
FORMULA_TOKENS = ["math_inline", "math_inline_double", "math_block"]


def markdown_with_formulas() -> MarkdownIt:
    """As GitHub reads it."""
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
    )


def mathml(tex: str, displayed: bool) -> str:
    return CONVERTER.convert_with_local_state(tex.strip("`"), displaystyle=displayed)


def check_formulas(page: Page) -> Iterator[str]:
    for block in markdown_with_formulas().parse(page.text):
        for token in [block, *(block.children or [])]:
            language = token.info.strip() if token.type == "fence" else ""
            if language == "mermaid":
                advice = "draw it as SVG in Blogs/figures, or write a list or a text block"
                yield page.fault(line_of(block), f"the book cannot draw Mermaid: {advice}")
            elif language == "math" or token.type in FORMULA_TOKENS:
                try:
                    mathml(token.content, displayed=True)
                except LatexError as error:
                    yield page.fault(line_of(block), f"{token.content.strip()}: {error}")
            elif token.type == "text" and re.search(r"\$.*\\[a-z]|\\[a-z].*\$", token.content):
                advice = "its $ signs need no space inside, no digit outside, and in a table no |"
                yield page.fault(line_of(block), f"a formula is read as text: {advice}")
