#!/bin/sh
# The predictions for the given kernels stay within 15% of an H100's times.
# Usage, at the root: timing.sh PYTHON FOLDER
exec "$1" scripts/benchmarks/predictions.py --most-error 0.15 "$2/times.tsv"
