#!/bin/sh
# shellcheck disable=SC2154
# Carries out a make command. Usage: lab.sh COMMAND [NAME=value ...], in the folder of a Makefile.
set -u

goal=$1
shift
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd -P)

if [ "$(uname -s 2>/dev/null)" = Darwin ]; then
    echo 'error: macOS has no nvcc; open the lab in its dev container (Blogs/manual/platforms.md)' >&2
    exit 2
fi

for part in variables gpu toolchain doctor dist exercises file count profile report book mine try progress install; do
    # shellcheck source=/dev/null
    . "$root/scripts/lab/$part.sh"
done

read_variables "$@"
case $goal in
help) cat "$root/scripts/lab/help.txt" ;;
list) list_exercises ;;
clean) clean ;;
doctor) doctor ;;
dist) make_archive ;;
report) make_report "$@" ;;
book) make_book ;;
try) try "$@" ;;
hint) show_hint ;;
progress) show_progress ;;
install) install_cuemu ;;
cuemu)
    use_emulator ''
    build cuemu
    say "cuemu is at $root/build/bin/cuemu"
    ;;
*)
    if [ -n "$file" ]; then
        run_file "$@"
    else
        run_exercises "$@"
    fi
    ;;
esac
