#!/bin/sh
# Makes stb_image.h and stb_image_write.h available: the installed ones, else copies in build/deps.
# Records the outcome in build/deps/stb.state. After a failure, it fetches again only on `retry`.
# With `ask`, it only tells by its status whether stb is installed.
# Usage, at the root: find-stb.sh CC [retry | ask]
set -u

commit=31c1ad37456438565541f4919958214b6e762fb4
deps=build/deps
work=$deps/stb-download

record() {
    rm -rf "$work"
    [ "$(cat $deps/stb.state 2>/dev/null)" = "$1" ] || echo "$1" >$deps/stb.state
    exit 0
}

is_installed() {
    for folder in stb/ ''; do
        printf '#include <%sstb_image.h>\n#include <%sstb_image_write.h>\n' "$folder" "$folder" |
            $1 -E -x c - >/dev/null 2>&1 && return
    done
    return 1
}

# download NAME SHA256
download() {
    url=https://raw.githubusercontent.com/nothings/stb/$commit/$1
    { curl -fsSL --connect-timeout 4 --max-time 30 -o "$work/$1" "$url" ||
        wget -q -T 4 -t 1 -O "$work/$1" "$url"; } 2>/dev/null || return
    [ "$(sha256sum "$work/$1" | cut -c 1-64)" = "$2" ]
}

from_upstream() {
    download stb_image.h 594c2fe35d49488b4382dbfaec8f98366defca819d916ac95becf3e75f4200b3 &&
        download stb_image_write.h cbd5f0ad7a9cf4468affb36354a1d2338034f2c12473cf1a8e32053cb6914a05
}

apt_get() {
    apt-get -qq -o Acquire::Retries=0 -o Acquire::http::Timeout=5 -o "Dir::Cache=$PWD" "$@"
}

# Unpacks the package without installing it, with package lists of its own if the system has none.
from_distribution() (
    cd "$work" && mkdir -p lists/partial || exit
    apt_get download libstb-dev || {
        apt_get -o "Dir::State::Lists=$PWD/lists" update &&
            apt_get -o "Dir::State::Lists=$PWD/lists" download libstb-dev
    } || exit
    dpkg-deb -x libstb-dev*.deb package &&
        cp package/usr/include/stb/stb_image.h package/usr/include/stb/stb_image_write.h .
) >/dev/null 2>&1

if [ "${2:-}" = ask ]; then
    is_installed "$1"
    exit
fi
mkdir -p $deps
[ ! -f $deps/stb/stb_image_write.h ] || record fetched
! is_installed "$1" || record installed
[ "$(cat $deps/stb.state 2>/dev/null)" != missing ] || [ "${2:-}" = retry ] || exit 0

mkdir -p "$work"
if from_upstream; then
    origin='github.com/nothings/stb'
elif from_distribution; then
    origin="your distribution's libstb-dev"
else
    echo "stb is not installed and could not be fetched, so image files cannot be read or written." \
        "All else works. To get it, install libstb-dev (Fedora: stb-devel)." >&2
    record missing
fi
mkdir -p $deps/stb && mv "$work/stb_image.h" "$work/stb_image_write.h" $deps/stb/ || exit
echo "Fetched stb_image and stb_image_write from $origin into $deps." >&2
record fetched
