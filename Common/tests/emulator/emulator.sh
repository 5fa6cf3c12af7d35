# shellcheck shell=sh disable=SC2154,SC2034
# The emulator's parts, and how cuemu comes by an nvcc where there is none.

# test_part PROGRAM SOURCE ...
test_part() {
    program=$1
    shift
    {
        ${CC:-cc} -std=gnu11 -ICommon -ICommon/emulator -DCUEMU_CC='"cc"' -DCUEMU_CXX='"c++"' \
            "Common/tests/emulator/$program.c" Common/base/*.c "$@" -lm -o "$scratch/$program" &&
            "$scratch/$program"
    } >"$scratch/out" 2>"$scratch/err"
    status=$?
    count_lines "the properties in Common/tests/emulator/$program.c"
}
test_part ptx Common/emulator/ptx/*.c
test_part lists Common/emulator/driver/lists.c Common/emulator/driver/names.c

lab . cuemu BACKEND=cpu
test_part words Common/emulator/tools/predict/words.c -isystem build/include/toolkit
real_toolkit=$(dirname "$(dirname "$(realpath "$(build/bin/cuemu --toolkit | head -n 1)")")")
bare=$scratch/bare
cache=$scratch/cache/cuemu
mkdir "$bare"
for tool in env sh mkdir ln sleep kill "${CXX:-c++}" gcc; do ln -sf "$(command -v "$tool")" "$bare" 2>/dev/null; done

# without_toolkit PIP: asks for one where the PATH has none, and pip is this script.
without_toolkit() {
    rm -f "$bare/python3"
    # shellcheck disable=SC2016 # For the stand-in.
    [ -z "$1" ] || printf '#!/bin/sh\nfor word; do target=${word#--target=}; done\n%s\n' "$1" >"$bare/python3"
    [ -z "$1" ] || chmod +x "$bare/python3"
    PATH=$bare XDG_CACHE_HOME=$scratch/cache CUEMU_NVCC='' REAL=$real_toolkit build/bin/cuemu --toolkit \
        >"$scratch/out" 2>"$scratch/err"
    status=$?
}

while IFS='|' read -r pip remedy; do
    without_toolkit "$pip"
    fails_with "^cuemu: error: nvcc was not fetched: .*$remedy" && [ "$(wc -l <"$scratch/err")" -eq 2 ] &&
        [ -z "$(ls -A "$cache")" ]
    verdict "a failed fetch leaves nothing, and says: $remedy"
done <<'CASES'
|apt install python3-pip
echo 'No module named pip' >&2; exit 1|apt install python3-pip
mkdir -p "$target/nvidia/cu13/bin"; printf 'ERROR: one\nERROR: two\n' >&2; exit 1|check the network
echo 'THESE PACKAGES DO NOT MATCH THE HASHES' >&2; exit 1|not NVIDIA's file
mkdir -p "$target/nvidia/cu13/bin"; sleep 0.2; kill $PPID; exec sleep 9|interrupted
CASES

mkdir -p "$cache/cuda-13.0.88.partial/wheels/nvidia/cu13/left-by-a-killed-fetch"
# shellcheck disable=SC2016 # For the stand-in.
without_toolkit 'echo "$*"; mkdir -p "$target/nvidia/cu13/bin"
printf "#!/bin/sh\nexec \"$REAL/bin/nvcc\" \"\$@\"\n" >"$target/nvidia/cu13/bin/nvcc"; /bin/chmod +x "$target"/*/*/bin/nvcc'
succeeds_with "^$cache/cuda-[0-9.]*/bin/nvcc$" && grep -q 'fetches .* (104 MB)' "$scratch/err" &&
    grep -q -- --require-hashes "$scratch/err" && [ "$(find "$cache" -type d | wc -l)" -eq 3 ]
verdict 'a fetch says so, shows what pip prints, and clears what a killed one has left'
without_toolkit 'exit 1'
succeeds_with "^$cache/" && [ ! -s "$scratch/err" ]
verdict 'the fetched nvcc is kept'

# shellcheck disable=SC2016 # For the stand-in.
printf '#!/bin/sh\n[ "$1" = -s ] && echo Darwin\n' >"$bare/uname" && chmod +x "$bare/uname"
lab . run "PATH=$bare:$PATH" EX=reduction
fails_with '^error: .*macOS.*dev container' && [ "$(grep -vc '^make' "$scratch/err")" -eq 1 ]
verdict 'on macOS, make names the dev container in one line'
