#!/bin/sh
# Times make try, from a saved mine.cu to the verdict, in a copy of the lab.
# Usage, at the root: try.sh [NAME=value ...]. Exits with 1 if a starter, which is wrong, takes over
# 6 s, or a right answer over 12 s.
set -u
copy=$(mktemp -d) || exit
trap 'rm -rf "$copy"' EXIT
# shellcheck source=Common/tests/answer.sh
. Common/tests/answer.sh
cp -Rp Makefile Common Exercises scripts "$copy"
[ ! -d build ] || cp -Rp build "$copy"

# time_try STATUS LIMIT_MS [NAME=value ...]
time_try() {
    wanted=$1 limit=$2 start=$(date +%s%N)
    shift 2
    make -s -C "$folder" try BACKEND=cpu "$@" >/dev/null 2>&1
    [ $? -eq "$wanted" ] || status=1
    ms=$((($(date +%s%N) - start) / 1000000))
    printf ' %6d ms' $ms
    [ $ms -le "$limit" ] || status=1
}

status=0
printf '%-22s %9s %9s\n' exercise wrong right
for starter in "$copy"/Exercises/*/*/starter.cu; do
    folder=${starter%/*}
    cp "$starter" "$folder/mine.cu"
    make -s -C "$folder" try BACKEND=cpu SIZE=1 "$@" >/dev/null 2>&1 # Builds the rest.
    printf '%-22s' "${folder##*/Exercise[0-9][0-9]-}"
    time_try 2 6000 "$@"
    book_answer "$folder" >"$folder/mine.cu"
    time_try 0 12000 "$@"
    echo
done
exit $status
