#!/bin/sh
# The image tests with stb 2.27, which Debian 12 has, and with 2.30, which make fetches.
# Usage, at the root: stb.sh TOOLS_FOLDER [FOLDER_OF_REPORTED_FILES]
set -eu
for release in bookworm trixie; do
    sh .ci/debian.sh "$1/stb-$release" "$release main" libstb-dev
    set -- "$1" "${2:-}" BACKEND=cpu WERROR=1 "FLAGS=-isystem $1/stb-$release/usr/include"
    sh Common/tests/run.sh units "$3" "$4" "$5" | tail -n 1 | grep ' 0 failed, 0 skipped' >/dev/null
    make -s EX=grayscale "$3" "$4" "$5"
    driver=build/cpu/Exercises/Chapter03/Exercise04-grayscale/driver
    "$1/python/bin/python" .ci/jpegs.py $driver
    [ -d "$2" ] || continue
    grep -P '\timage\t' "$2/expected.tsv" | tr , '\t' | while read -r file _ size mean _; do
        $driver run "INPUT=$2/$file" OUTPUT=build/gray.png >/dev/null
        "$1/python/bin/python" -c 'import sys; from PIL import Image, ImageStat
gray = Image.open("build/gray.png")
sys.exit("%dx%d" % gray.size != sys.argv[1] or abs(ImageStat.Stat(gray).mean[0] - float(sys.argv[2])) > 0.75)' "$size" "$mean"
        echo "ok: $file with the stb of $release"
    done
done
