#!/bin/sh
# Compiles the harness, the readers and every driver with mingw-w64, and runs the tests of the first
# two under wine. Usage, at the root: windows.sh
set -eu
work=$(mktemp -d)
export WINEPREFIX="$work/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
wine=/usr/lib/wine/wine64
trap '/usr/lib/wine/wineserver -k || true; rm -rf "$work"' EXIT

# One server stays for all the programs, and sets itself up while they are built.
mkdir "$WINEPREFIX"
/usr/lib/wine/wineserver -p
$wine wineboot --init >"$work/wineboot" 2>&1 &
make cuemu WERROR=1
sh Common/make/find-stb.sh cc
make -s -j "$(nproc)" -f Common/tests/harness/windows/build.mk "OUT=$work"
echo 'ok: the harness, the readers and every driver compile for Windows'
wait $! || { cat "$work/wineboot" && false; }

for program in "$work"/*/units.exe "$work"/formats/*.exe; do $wine "$program"; done

# The suite calls this in make's place, and expects lines that end in LF alone.
cat >"$work/make" <<SCRIPT
#!/bin/bash
set -o pipefail
$wine "$work/harness/faulty.exe" "\$@" | tr -d '\r'
SCRIPT
chmod +x "$work/make"
PMPP_MAKE=$work/make sh Common/tests/run.sh harness >"$work/suite" || { cat "$work/suite" && false; }
echo "ok: the harness's suite under wine: $(tail -n 1 "$work/suite")"
