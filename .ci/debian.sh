#!/bin/sh
# Unpacks packages of any Debian release, without installing them or touching the machine's lists.
# Usage: debian.sh FOLDER 'RELEASE COMPONENT' PACKAGE ...
set -eu
folder=$1 source=$2
shift 2
[ ! -d "$folder" ] || exit 0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "${folder%/*}"
cd "$work"
# shellcheck disable=SC2016 # For apt.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $source" >sources.list
apt_get() {
    apt-get -qq -o APT::Sandbox::User=root -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=- \
        -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o Dir::State::status=/dev/null "$@"
}
apt_get update
apt_get download "$@"
for package in ./*.deb; do dpkg-deb -x "$package" unpacked; done
mv unpacked "$folder"
