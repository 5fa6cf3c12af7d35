"""Each check passes a right page and names the fault of a wrong one."""

import random
import tempfile
import unittest
from decimal import Decimal
from pathlib import Path

from answers import bold_numbers
from check import check_text
from commands import check_commands
from excerpts import first_stray_line
from pages import Page, all_pages
from twins import stamp

ENGLISH, CHINESE = "Exercises/Chapter01/README.md", "Blogs/zh/questions.md"
FILES = {
    "k.cu": "int a = 1; // One.\nint b = 2;\nint c = 3;\n",
    "Makefile": "list:\n\t@true\nhelp:\n\t@exit 1\n",
    "scripts/docs/worked/chapter01.py": "def question_1():\n    return [4096 / 3, 2]\n",
    ENGLISH: """# One
[中文](../../Blogs/zh/questions.md#一)

<!-- from k.cu -->
```cuda
int a = 1; // One.
...
int c = 3;
```
```sh
make list
make help # fails
```
### 1. Sum
<details>**1,365.3** in **2 blocks**</details>
""",
    CHINESE: """<!-- twin Exercises/Chapter01/README.md -->
# 一
[English](../../Exercises/Chapter01/README.md)

<!-- from k.cu -->
```cuda
// 注释
int b = 2;
```
### 1. 和
<details>**2 个**，**1,365.3**</details>
""",
}


class Checks(unittest.TestCase):
    def faults(self, name=ENGLISH, old="", new=""):
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder).resolve()
            for path, text in FILES.items():
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                (root / path).write_text(text, encoding="utf-8")
            stamp(Page(root, root / CHINESE))
            text = (root / name).read_text(encoding="utf-8")
            self.assertIn(old, text)
            (root / name).write_text(text.replace(old, new), encoding="utf-8")
            return "\n".join([*check_text(all_pages(root)), *check_commands(all_pages(root), [])])

    def test_right_pages(self):
        self.assertEqual(self.faults(), "")

    def test_each_fault(self):
        for name, old, new, message in [
            ("k.cu", "c = 3", "c = 4", "README.md:5: k.cu does not have this line here: int c"),
            ("k.cu", "b = 2", "b = 5", "questions.md:6: k.cu does not have"),
            (ENGLISH, "Sum", r"$\frac{1}{$", r"README.md:14: \frac{1}{: "),
            (ENGLISH, "Sum", r"$\lost x$", "Unknown command"),
            (ENGLISH, "Sum", r"$\pi $", "a formula is read as text"),
            (ENGLISH, "```sh", "```mermaid", "the book cannot draw Mermaid"),
            (ENGLISH, "<!-- from k.cu -->", "", "code needs"),
            (ENGLISH, "questions.md", "gone.md", "dead link to gone.md"),
            (CHINESE, "# 一", "# 二", "no heading for #一"),
            (ENGLISH, "# One", "[one][lost]", "has no definition"),
            (ENGLISH, "1,365.3", "1,365.4", "the answer has"),
            (CHINESE, "2 个", "3 个", "the answer has"),
            (ENGLISH, "### 1.", "### 2.", "no question for question_1"),
            (ENGLISH, "Sum", "Total", "README.md has changed"),
            (CHINESE, "[English]", "English", "no link to its twin"),
            (CHINESE, "<!-- twin", "<!--", "has no twin"),
            (ENGLISH, "make list", "make lists", "make lists: exits with 2"),
            (ENGLISH, " # fails", "", "make help: exits with 1"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.faults(name, old, new))

    def test_any_excerpt_matches_until_it_is_changed(self):
        chance = random.Random(1)
        for _ in range(500):
            source = [chance.choice("abc") for _ in range(20)]
            a, b, c, d = sorted(chance.sample(range(21), 4))
            excerpt = [*source[a:b], "...", *source[c:d]]
            self.assertIsNone(first_stray_line(excerpt, source))
            excerpt[chance.randrange(len(excerpt))] = "changed"
            self.assertIsNotNone(first_stray_line(excerpt, source))

    def test_any_number_is_read_back(self):
        chance = random.Random(2)
        for _ in range(500):
            number = Decimal(chance.randint(-(10**9), 10**9)).scaleb(-chance.randint(0, 3))
            self.assertEqual(bold_numbers(f"7 **{number:,f} bytes on sm_80**"), [number])


if __name__ == "__main__":
    unittest.main()
