#!/bin/sh
# Fails on an #include that points against the arrows of Blogs/manual/architecture.md.
# Usage, at the root: layers.sh
set -eu

# Each line has a part, and then all that it may include beside itself. `kernels` is what lies in Common itself.
allowed='base:
kernels:
formats: base
harness/core: base kernels harness
harness/output: base kernels harness harness/core
harness/commands: base kernels harness harness/core harness/output
harness: base harness/core
problems: base kernels harness formats
lab: base
emulator/ptx: base
emulator/machine: base emulator/ptx
emulator/runtime: base emulator/ptx emulator/machine emulator/include
emulator/libraries: base emulator/include
emulator/tools: base emulator/ptx emulator/machine emulator/runtime emulator/include
emulator/driver: base
emulator/include:
exercise-kernels: kernels drivers
drivers: base kernels harness formats problems'

# part_of PATH
part_of() {
    case $1 in
    Exercises/*.cu | Exercises/*.cuh | Exercises/*/solution.h) echo exercise-kernels ;;
    Exercises/*) echo drivers ;;
    Common/harness/*/* | Common/emulator/*/*) echo "$1" | cut -d / -f 2,3 ;;
    Common/*/*) echo "$1" | cut -d / -f 2 ;;
    *) echo kernels ;;
    esac
}

git grep -E '^#include "' -- Common Exercises ':!Common/tests' ':!Common/make' | tr ':"' '  ' | {
    status=0
    while read -r file _ header _; do
        for folder in "${file%/*}" "${file%/*}/.." Common Common/emulator Common/emulator/include; do
            [ ! -f "$folder/$header" ] || break
        done
        from=$(part_of "$file") to=$(part_of "$(realpath -m --relative-to=. "$folder/$header")")
        case "$from $to" in "$to $to" | 'drivers exercise-kernels') continue ;; esac
        echo "$allowed" | grep -Eq "^$from:(.* )?$to( |$)" && continue
        echo "$file includes $header, but $from may not use $to"
        status=1
    done
    exit $status
}
echo 'ok: every #include follows an arrow'
