#!/bin/sh
# Measures the checker's time and memory on each exercise, as a Markdown table.
# Usage: checker.sh [TOPIC ...]. Needs GNU time. Fails if a figure is over its limit.
set -u
cd "$(dirname "$0")/../.." || exit
scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT

seconds_limit=10 memory_factor=10
misses=0

# measure COMMAND ...: sets `seconds` and `megabytes`, the peak of resident memory.
measure() {
    if ! env time -f '%e %M' -o "$scratch/time" "$@" >"$scratch/log" 2>&1; then
        echo "error: $* failed" >&2
        cat "$scratch/log" >&2
        exit 2
    fi
    read -r seconds kibibytes <"$scratch/time"
    megabytes=$((kibibytes * 1024 / 1000000))
}

# cell FIGURE LIMIT TEXT
cell() {
    if awk "BEGIN { exit !($1 < $2) }"; then
        printf ' %s |' "$3"
    else
        printf ' **%s: over** |' "$3"
        misses=$((misses + 1))
    fi
}

# compare_drivers FOLDER SIZE: both run every step once, on the same input.
compare_drivers() {
    measure "build/cpu/$1/driver" check "SIZE=$2" "BLOCK=$block"
    plain=$megabytes
    limit=$((memory_factor * plain))
    measure "build/check/$1/driver" check "SIZE=$2" "BLOCK=$block"
    printf ' %s | %s |' "$2" "$seconds"
    cell "$megabytes" "$limit" "$plain / $megabytes / $limit"
}

echo "| exercise | \`make check\`, s | full size | s | MB: plain / checked / limit |"
echo '|---|--:|--:|--:|--:|'
for driver in Exercises/Chapter*/Exercise*/test.c; do
    folder=${driver%/*}
    topic=${folder##*/Exercise[0-9][0-9]-}
    case " ${*:-$topic} " in *" $topic "*) ;; *) continue ;; esac
    row=$(make -s run BACKEND=cpu FORMAT=json "EX=$topic" 2>/dev/null | head -n 1)
    size=$(echo "$row" | sed -n 's/.*"size": "\([^"]*\)".*"status": "pass".*/\1/p')
    block=$(echo "$row" | sed 's/.*"block": "\([^"]*\)".*/\1/')
    [ -n "$size" ] || continue

    # The timed run compiles the exercise, as after an edit, but not the emulator or the harness.
    measure make check BACKEND=cpu "EX=$topic" SIZE=1
    rm -rf "build/check/$folder"
    measure make check BACKEND=cpu "EX=$topic"
    printf '| %s |' "$topic"
    cell "$seconds" "$seconds_limit" "$seconds"
    compare_drivers "$folder" "$size"
    echo
done
[ "$misses" -eq 0 ]
