"""Compares make explain with the installed GPU, for every step of every exercise.

Occupancy is held against cudaOccupancyMaxActiveBlocksPerMultiprocessor at each block that
make sweep tries, and any difference exits with 1. The counters are listed where they differ from
Nsight Compute's. Usage, at the root: counters.py [occupancy | counters] [EX=topic].
Needs CUDA 12.8 or later.
"""

import ctypes
import json
import math
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import Any

Row = dict[str, Any]

FIELDS = [
    *(f"global_{way}_{what}" for way in ("load", "store") for what in ("requests", "sectors")),
    "shared_load_conflicts",
    "shared_store_conflicts",
]


def lab(command: str, *variables: str) -> list[Row]:
    words = ["make", "-s", command, "FORMAT=json", *variables]
    run = subprocess.run(words, capture_output=True, check=False)
    if run.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{run.stderr.decode()}")
    return [json.loads(line) for line in run.stdout.splitlines()]


def runtime_blocks(runtime: ctypes.CDLL, row: Row) -> int:
    """Asks the runtime, of the kernel in the machine code that make has had nvcc build."""
    library, kernel, blocks = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_int(-1)
    folder = f"build/gpu-{row['arch']}/Exercises/*/Exercise??-{row['exercise']}"
    [built] = Path().glob(folder)
    extract = ["cuobjdump", "-xelf", "all", "driver"]
    subprocess.run(extract, cwd=built, capture_output=True, check=True)
    for cubin in built.glob("*.cubin"):
        runtime.cudaLibraryLoadFromFile(
            ctypes.byref(library), bytes(cubin), None, None, 0, None, None, 0
        )
        if runtime.cudaLibraryGetKernel(ctypes.byref(kernel), library, row["symbol"].encode()) == 0:
            threads = math.prod(int(side) for side in row["launch_block"].split("x"))
            runtime.cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                ctypes.byref(blocks), kernel, threads, ctypes.c_size_t(row["dynamic_shared_bytes"])
            )
    return blocks.value


def compare_occupancy(variables: list[str]) -> bool:
    toolkit = Path(shutil.which("nvcc") or "").resolve().parents[1]
    runtime = ctypes.CDLL(str(toolkit / "lib64" / "libcudart.so"))
    lab("all", "BACKEND=gpu", *variables)
    swept = [
        row for row in lab("sweep", "BACKEND=cpu", "SIZE=1", *variables) if row["status"] == "pass"
    ]
    settings = sorted({(f"EX={row['exercise']}", f"BLOCK={row['block']}") for row in swept})
    with ThreadPoolExecutor() as pool:
        rows = [row for some in pool.map(lambda s: lab("explain", *s), settings) for row in some]
    wrong = [(row, runtime_blocks(runtime, row)) for row in rows]
    wrong = [(row, blocks) for row, blocks in wrong if blocks != row["blocks_per_sm"]]
    for row, blocks in wrong:
        print(row["exercise"], row["kernel"], row["block"], row["blocks_per_sm"], "is not", blocks)
    print(f"Occupancy: {len(rows) - len(wrong)} of {len(rows)} kernels and blocks agree.")
    return not wrong


def job_variables(row: Row) -> list[str]:
    """A row begins with its size, its block and the exercise's own variables. Their defaults differ
    between the emulator and a GPU."""
    names = list(row)
    own = names[names.index("size") : names.index("status")]
    return [f"{name.upper()}={row[name]}" for name in own]


def compare_counters(variables: list[str]) -> None:
    steps = groupby(lab("explain", *variables), lambda row: (row["exercise"], row["step"]))
    verdicts = []
    for (topic, step), rows in steps:
        counted = list(rows)
        measured = lab("profile", f"EX={topic}", f"STEP={step}", *job_variables(counted[0]))
        sums = {f: [sum(row[f] for row in side) for side in (counted, measured)] for f in FIELDS}
        different = [f"{f} {ours} / {its}" for f, (ours, its) in sums.items() if ours != its]
        verdicts.append(not different)
        print(topic, step, f"counted / measured: {', '.join(different)}" if different else "agrees")
    print(f"Counters: {sum(verdicts)} of {len(verdicts)} steps agree in all six.")


def main() -> int:
    variables = [word for word in sys.argv[1:] if "=" in word]
    parts = [word for word in sys.argv[1:] if "=" not in word] or ["occupancy", "counters"]
    agrees = "occupancy" not in parts or compare_occupancy(variables)
    if "counters" in parts:
        compare_counters(variables)
    return 0 if agrees else 1


if __name__ == "__main__":
    sys.exit(main())
