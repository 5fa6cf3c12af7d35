# shellcheck shell=sh disable=SC2154
# make install: copies cuemu to a prefix, where it needs nothing of the lab.

# Not every shell expands the tilde of PREFIX=~/folder.
absolute_path() {
    case $1 in
    \~ | \~/*) printf '%s\n' "$HOME${1#?}" ;;
    /*) printf '%s\n' "$1" ;;
    *) printf '%s\n' "$PWD/$1" ;;
    esac
}

# The folders under $1 are laid out like build/, since cuemu finds its parts relative to itself.
copy_cuemu() (
    cd "$root/build" || exit
    install -m 644 include/cuemu/* "$1/include/cuemu" || exit
    install -m 644 lib/libcuemu*.a "$1/lib" && install -m 755 bin/cuemu "$1/bin" || exit
    for name in lib/cuemu/*; do
        ln -sf ../../bin/cuemu "$1/$name" || exit
    done
)

install_cuemu() {
    [ -n "$install_prefix" ] || refuse "PREFIX is empty: give a folder, such as PREFIX=~/.local"
    install_prefix=$(absolute_path "$install_prefix")
    destination=${staging:+$(absolute_path "$staging")}${install_prefix%/}
    use_emulator ''
    build cuemu
    umask 022
    for folder in bin lib lib/cuemu include/cuemu; do
        { mkdir -p "$destination/$folder" 2>/dev/null && [ -w "$destination/$folder" ]; } ||
            refuse "cannot write to $destination/$folder; give a PREFIX of your own, such as ~/.local"
    done
    copy_cuemu "$destination" || exit 2
    say "cuemu is at $destination/bin/cuemu"
    case :$PATH: in
    *":${install_prefix%/}/bin:"*) ;;
    *) [ -n "$staging" ] || say "That folder is not on your PATH; add it, or call cuemu by this path." ;;
    esac
}
