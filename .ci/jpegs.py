"""Runs the image reader on JPEG files of every kind that Pillow writes, whole and damaged.

Usage: jpegs.py DRIVER, grayscale's. A damaged file must give the whole picture or be refused.
"""

import io
import itertools
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image


def result_of(data: bytes) -> bytes:
    """The gray picture, or nothing if the file is refused."""
    with tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch, "in.jpg"), Path(scratch, "out.bmp")
        source.write_bytes(data)
        command = [sys.argv[1], "run", "STEP=per-pixel", f"INPUT={source}", f"OUTPUT={output}"]
        status = subprocess.run(command, capture_output=True, check=False).returncode
        if status not in (0, 2):
            sys.exit(f"FAIL: the reader ended with status {status}")
        return output.read_bytes() if status == 0 else b""


def main() -> None:
    chance = random.Random(1)
    kinds = itertools.product(["L", "RGB", "CMYK"], [False, True], [0, 2], [0, 3])
    for mode, progressive, subsampling, blocks in kinds:
        size = chance.randrange(17, 90), chance.randrange(17, 90)
        noise = Image.frombytes("RGB", size, chance.randbytes(3 * size[0] * size[1]))
        picture = Image.blend(noise, Image.new("RGB", size, "teal"), chance.random()).convert(mode)
        saved = io.BytesIO()
        options = {"progressive": progressive, "subsampling": subsampling}
        picture.save(saved, "JPEG", restart_marker_blocks=blocks, **options)
        data = saved.getvalue()
        name = f"{mode} {options} with a restart every {blocks}"
        whole = result_of(data)
        ends = [found.start() for found in re.finditer(rb"\xff[\xd0-\xd7\xd9]", data)]
        at = chance.choice([end for end in ends if end > data.index(b"\xff\xda")])
        if not whole or result_of(data[:at] + b"stray" + data[at:]) != whole:
            sys.exit(f"FAIL: {name} is not read, or not with stray bytes")
        if result_of(data[: at - 2] + data[at:]) not in (whole, b""):
            sys.exit(f"FAIL: {name} gives another picture when two bytes are lost")
        print(f"ok: {name}")


if __name__ == "__main__":
    main()
