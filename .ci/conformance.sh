#!/bin/sh
# Runs each program of a folder, which must print every line of the .txt beside it, in that order.
# Lines that CUDA leaves open are not in those files.
# Usage, at the root: conformance.sh FOLDER [NAME=value ...]
set -u
folder=$1
shift
status=0
for program in "$folder"/*.cu; do
    if make run BACKEND=cpu "FILE=$program" FLAGS=-w "$@" </dev/null | diff "${program%.cu}.txt" - | grep '^<'; then
        echo "FAIL: $program"
        status=1
    else
        echo "ok: $program"
    fi
done
exit $status
