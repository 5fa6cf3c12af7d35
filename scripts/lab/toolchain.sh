# shellcheck shell=sh disable=SC2034,SC2154
# Chooses the compilers and the back end, and builds.

installed() {
    command -v -- "${1%% *}" >/dev/null 2>&1
}

first_installed() {
    for candidate in "$@"; do
        if installed "$candidate"; then
            printf '%s\n' "$candidate"
            return
        fi
    done
}

find_host_compilers() {
    [ -n "$c_compiler" ] || c_compiler=$(first_installed cc gcc clang)
    if [ -z "$cxx_compiler" ]; then
        twin=$(printf '%s' "$c_compiler" | sed -E 's,clang([^/]*)$,clang++\1,; s,gcc([^/]*)$,g++\1,')
        [ "$twin" != "$c_compiler" ] || twin=c++
        cxx_compiler=$(first_installed "$twin" c++ g++ clang++)
    fi
    for compiler in "${c_compiler:-cc}" "${cxx_compiler:-c++}"; do
        installed "$compiler" ||
            refuse "$compiler not found: the lab needs a C and a C++ compiler (Debian: apt install g++)"
    done
}

# use_emulator REASON
use_emulator() {
    find_host_compilers
    variant=cpu arch_flags='' why_emulated=$1
    case $goal in
    check) variant=check ;;
    explain | sweep) variant=count ;;
    esac
}

# use_gpu ARCHITECTURE, which is empty for nvcc's default. Fails if nvcc is too new for it.
use_gpu() {
    find_host_compilers
    variant=gpu${1:+-$1} arch_flags="-Wno-deprecated-gpu-targets ${1:+-arch=$1}" why_emulated=''
    [ -n "$1" ] || return 0
    targets=$("$nvcc" --list-gpu-code 2>/dev/null | cut -d _ -f 2 | sort -n | xargs)
    number=$(printf '%s' "$1" | tr -cd 0-9)
    case " ${targets:-$number} " in *" $number "*) return 0 ;; esac
    # A GPU that is newer than the toolkit compiles the newest PTX for itself.
    nearest=''
    for known in $targets; do
        [ "${known%%[!0-9]*}" -gt "$number" ] || nearest=${known%%[!0-9]*}
    done
    [ -z "$arch" ] && [ -n "$nearest" ] && arch_flags=-arch=compute_$nearest
}

# Sets variant, arch_flags, why_emulated and, where a GPU build could not run, no_gpu.
choose_backend() {
    no_gpu=''
    if [ "$backend" = cpu ]; then
        use_emulator BACKEND=cpu
    elif [ "$goal" = explain ]; then
        use_emulator 'only it can count by line'
    elif [ "$goal" = check ] && [ -z "$backend" ]; then
        use_emulator 'BACKEND=gpu uses compute-sanitizer'
    elif [ -n "$backend" ] && ! installed "$nvcc"; then
        refuse "BACKEND=gpu: $nvcc is not on the PATH; BACKEND=cpu needs no toolkit"
    elif ! probe_gpu; then
        if [ -z "$backend" ]; then
            fall_back
        else
            no_gpu=$cause
            use_gpu "$arch" || refuse_architecture "ARCH=$arch"
        fi
    elif ! use_gpu "${arch:-$found}"; then
        [ -z "$arch" ] || refuse_architecture "ARCH=$arch"
        blame_dropped_gpu
        [ -z "$backend" ] || refuse "BACKEND=gpu: $cause; $fix"
        fall_back
    elif [ "$goal" != all ] && [ "$goal" != doctor ] && ! arch_fits_gpu; then
        blame_wrong_build
        refuse "$cause; $fix"
    fi
    if [ -n "$no_gpu" ] && [ "$goal" != all ]; then
        refuse "BACKEND=gpu: $no_gpu; BACKEND=cpu runs on the emulator, and plain make only compiles"
    fi
}

# Whoever has a GPU must not take the emulator's run for its.
fall_back() {
    if [ "$goal" != doctor ] && gpu_is_present; then
        say "warning: there is a GPU, but the emulator is used: $cause."
        say "To use the GPU, $fix. make doctor tells more, and BACKEND=cpu hides this warning."
    fi
    use_emulator "$cause"
}

refuse_architecture() {
    refuse "$1: this nvcc builds for $(printf '%s' "$targets" | sed 's/[0-9][0-9]*/sm_&/g')"
}

# build TARGET [FOLDER ...]. The folders are exercises, relative to the root.
build() {
    target=$1
    shift
    export CUEMU_NVCC="${CUEMU_NVCC:-$(command -v -- "$nvcc")}"
    set -- -C "$root" -f Common/make/build.mk -r -s --no-print-directory ${1:+-I "$1"} "$target" \
        "FOLDERS=$*" "VARIANT=$variant" "CC=$c_compiler" "CXX=$cxx_compiler" "NVCC=$nvcc" \
        "ARCH_FLAGS=$arch_flags" "EXTRA_FLAGS=$extra_flags" "WERROR=$werror" \
        "WANTS_IMAGE_FILES=${input:+yes}${output:+yes}"
    [ -d "$root/build/$variant" ] || [ "${target#cuemu}" != "$target" ] || say "Building for the first time ($variant) ..."
    "${PMPP_MAKE:-make}" -j "$(nproc)" "$@" >&2 || exit 2
}

# execute PROGRAM [ARGUMENT ...]. For make check on a GPU, runs it under each tool of the sanitizer.
execute() {
    if [ "$goal" != check ] || [ -n "$why_emulated" ]; then
        "$@"
        return
    fi
    installed compute-sanitizer ||
        refuse "compute-sanitizer is not on the PATH; it comes with the toolkit, and BACKEND=cpu needs none"
    log=$(mktemp) || exit
    for tool in memcheck racecheck initcheck synccheck; do
        if [ $tool = memcheck ]; then
            compute-sanitizer --tool $tool --error-exitcode 1 --log-file "$log" "$@"
        else # The program's own output is the same every time.
            compute-sanitizer --tool $tool --error-exitcode 1 --log-file "$log" "$@" >/dev/null
        fi
        verdict=$?
        [ $verdict -eq 0 ] || break
        say "compute-sanitizer $tool: clean"
    done
    [ "$verdict" -ne 1 ] || cat "$log" >&2
    rm -f "$log"
    return "$verdict"
}
