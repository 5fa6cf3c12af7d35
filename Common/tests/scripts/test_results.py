"""The results page judges each target at its own setting, and finds ladders that go down."""

import contextlib
import io
import json

from results import print_targets
from targets import read_ladders


def line(step, ms, **more):
    return json.dumps({"exercise": "blur", "size": "8x8", "step": step, "ms": ms, **more})


def expect(what, holds):
    print(f"{'ok' if holds else 'FAIL'}: {what}")
    assert holds


steps = [line("a", 1), line("b", 1.02), line("c", 2), line("d", 3, slower="why")]
ladders, _ = read_ladders([*steps, line("library", 9)])
expect("only an unexplained loss beyond the noise counts", ladders[0].unmarked_descents() == ["c"])

shares = {"": 0.9, "SIZE=9x9": 0.9, "RADIUS=2": 0.8, "RADIUS=2 SIZE=9x9": 0.6, "RADIUS=3": 0.75}
rows = [line("tuned", 1, of_peak=share, setting=setting) for setting, share in shares.items()]
with contextlib.redirect_stdout(io.StringIO()) as page:
    print_targets(*read_ladders(rows))
for ending, what in [
    ("85.0% | 90.0% | 90.0% | met", "the default is judged apart from other settings"),
    ("70.0% | 80.0% | 60.0% | missed", "a setting must keep its speed at the larger size"),
    ("RADIUS=3 | `tuned` | of peak | 70.0% | 75.0% |  | met", "a setting has its own line"),
    ("70.0% |  |  | missed", "a setting that was not run is missed"),
]:
    expect(what, ending in page.getvalue())
