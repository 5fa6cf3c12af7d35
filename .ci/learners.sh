#!/bin/sh
# Judges the submissions and reads the edge lists of the acceptance folder, in a copy of the lab.
# Usage, at the root: learners.sh FOLDER [NAME=value ...]
set -eu
folder=$1
shift
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -Rp Makefile Common Exercises build "$copy"
cd "$copy"

tail -n +2 "$folder/submissions/expected.tsv" | while read -r file topic verdict _; do
    cat "$folder/submissions/$file" >"$(echo Exercises/*/Exercise??-"$topic")/mine.cu"
    make -s try "EX=$topic" FORMAT=json "$@" >verdict 2>log </dev/null || true
    grep -q "\"status\": \"$verdict\"" verdict || { cat log && echo "FAIL: $file" && exit 1; }
    echo "ok: $file"
done

tail -n +2 "$folder/edge-lists/expected.tsv" | while read -r file reached depth _; do
    make -s run EX=bfs FORMAT=json "INPUT=$folder/edge-lists/$file" "$@" >verdict 2>log </dev/null || true
    grep -q "\"reached\": $reached, \"depth\": $depth" verdict ||
        grep -Eq "^error: .*$file, line [0-9]+: .*(may|rounded)" log || { cat log && echo "FAIL: $file" && exit 1; }
    echo "ok: $file"
done
