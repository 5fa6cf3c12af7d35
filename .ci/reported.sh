#!/bin/sh
# Checks the programs of a folder's expected.tsv whose line matches a pattern.
# Usage, at the root: reported.sh FOLDER PATTERN [NAME=value ...]
set -u
folder=$1 pattern=$2
shift 2
tab=$(printf '\t')

says() {
    printf '%s\n' "$output" | grep -Eq -- "$1"
}

holds() {
    output=$(make check "FILE=$folder/$file" "$@" 2>&1 </dev/null)
    result=$? place="$file:($(echo "$lines" | tr , '|'))"
    case $outcome in
    ok)
        [ $result -eq 0 ] && says '^OK$' &&
            output=$(make run BACKEND=cpu "FILE=$folder/$file" "$@" 2>&1 </dev/null) && says '^OK$'
        ;;
    refused) [ $result -ne 0 ] && says "$place: error" && ! says '^(OK|FAIL)' ;;
    flagged) says "$place: (error|warning|note)" ;;
    *)
        output=$(printf '%s\n' "$output" | grep -m 1 -A 1 ': error: ')
        says ": error: $outcome: " && says "$place: (error|note): "
        ;;
    esac
}

grep -E "^[^$tab]*\.cu$tab" "$folder/expected.tsv" | grep -E -- "$pattern" | {
    status=0
    while IFS=$tab read -r file outcome lines _; do
        holds "$@" && echo "ok: $file" && continue
        printf 'FAIL: %s is not %s\n%s\n' "$file" "$outcome" "$output"
        status=1
    done
    exit $status
}
