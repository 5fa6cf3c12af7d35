#!/bin/sh
# Finds whether an optional library is usable: a program that names its function must build and
# start. Writes the flags for it to PREFIX.compile and PREFIX.link, which are empty if it is not
# and change only when their text does. PREFIX.log has the reason.
# Usage: find-library.sh PREFIX NAME HEADER FUNCTION FLAGS 'LINK | LINK ...' COMPILER [FLAG ...]
set -uf

prefix=$1 name=$2 header=$3 function=$4 flags=$5 links=$6
shift 6
question="$header $function $flags $links $*"

record() {
    { [ -f "$1" ] && [ "$(cat "$1")" = "$2" ]; } || printf '%s' "$2" >"$1"
}

answer() {
    record "$prefix.compile" "$1"
    record "$prefix.link" "$2"
    record "$prefix.question" "${1:+$question}"
    exit 0
}

mkdir -p "${prefix%/*}" || exit
exec >"$prefix.log" 2>&1

# A yes holds while its program still starts. A no is asked again by every build.
[ "$(cat "$prefix.question" 2>/dev/null)" = "$question" ] && "$prefix.probe" && exit 0

cat >"$prefix.c" <<PROGRAM
#include <$header>
int main(void) {
    void (*volatile address)(void) = (void (*)(void))$function;
    return !address;
}
PROGRAM

# shellcheck disable=SC2086 # Lists of flags.
"$@" $flags -c "$prefix.c" -o "$prefix.o" || answer '' ''
links="$links|"
while [ -n "$links" ]; do
    link=${links%%|*} links=${links#*|}
    # shellcheck disable=SC2086
    if "$@" "$prefix.o" $link -o "$prefix.probe" && "$prefix.probe"; then
        answer " -DHAVE_$name $flags " " $link "
    fi
done
answer '' ''
