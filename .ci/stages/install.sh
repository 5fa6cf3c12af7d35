# shellcheck shell=bash disable=SC2154,SC2034
# Installs what the stages need.

install_tools() {
    local missing=() tool
    for tool in g++ clang clang-format clang-tidy shellcheck cmake clangd ccache; do
        command -v "$tool" >/dev/null || missing+=("$tool")
    done
    if [ ${#missing[@]} -gt 0 ]; then
        apt-get update -qq && apt-get install -y -qq "${missing[@]}" || return
    fi
    local packages=(g++-11 gcc-mingw-w64-x86-64-win32 wine64 g++-aarch64-linux-gnu qemu-user
        mpich libmpich-dev openmpi-bin libopenmpi-dev libjansson-dev libpcre2-dev bubblewrap libarchive-dev)
    if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
        apt-get update -qq && apt-get install -y -qq --no-install-recommends "${packages[@]}" || return
    fi
    [ -x "$tools/python/bin/pip" ] || python3 -m venv "$tools/python" || return
    "$tools/python/bin/pip" install -q ruff mypy pillow markdown-it-py numpy matplotlib nbformat ipython \
        -c scripts/book/requirements.txt mkdocs math-core mdit-py-plugins types-Pygments || return
    # Only a recent clang can read the toolkit's own headers.
    [ -x "$tools/clang/bin/clang-tidy" ] || ! command -v micromamba >/dev/null ||
        micromamba create -q -y -p "$tools/clang" -c conda-forge clang-tools=22 clang=22
}
