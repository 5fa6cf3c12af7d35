# shellcheck shell=sh disable=SC2154
# An exercise's starter, answer and bugs, in a copy of the lab, where no learner's file is at risk.
# EX= among the variables names it. All of them take minutes, and .ci/run asks for that with EVERY=1.
# TURN=0, 1 or 2 tries the answer and bugs of only every third exercise.

copy_lab
only=$(printf '%s' "$settings" | sed -n "s/.*'EX=\([a-z0-9-]*\)'.*/\1/p")
[ -n "$only${EVERY:-}" ] || only=vector-multiply

place=0
# shellcheck disable=SC2231 # A pattern.
for starter in "$copy"/Exercises/*/Exercise??-${only:-*}/starter.cu; do
    exercise=${starter%/*}
    name=${exercise##*/}

    lab "$exercise" try BACKEND=cpu
    [ "$status" -ne 0 ] && grep -q 'got .*expected' "$scratch/out" && ! grep -q 'warning' "$scratch/out"
    verdict "$name: the starter compiles, and fails with what it got and what was expected"

    [ "$(grep -c '<summary>Hint [123]</summary>' "$exercise/README.md")" -eq 3 ]
    verdict "$name: the README has three hints"

    place=$((place + 1))
    if [ -z "$only" ] && [ "${TURN:-all}" != all ] && [ $((place % 3)) != "$TURN" ]; then
        skipped=$((skipped + 1 + $(find "$exercise/bugs" -name '*.cu' | wc -l)))
        continue
    fi
    book_answer "$exercise" >"$exercise/mine.cu"
    lab "$exercise" try BACKEND=cpu PREDICT=0
    succeeds_with '^Solved'
    verdict "$name: the book's step solves it"

    for bug in "$exercise"/bugs/*.cu; do
        bug=$(basename "$bug" .cu)
        reason=$(awk -F '\t' -v "bug=$bug" '$1 == bug { print $2 }' "$exercise/bugs/spoilers.tsv")
        lab "$exercise" try BACKEND=cpu "BUG=$bug"
        [ "$status" -ne 0 ] && [ -n "$reason" ] && grep -Eq -- "$reason" "$scratch/out"
        verdict "$name: bug $bug fails with: $reason"
    done
done
