# shellcheck shell=sh disable=SC2034,SC2154
# Prepares a run under the emulator's counters: the GPU whose occupancy is shown, and its registers.

# Sets counted_arch and why_arch. Leaves nvcc ready to build for it, or else sets why_no_registers.
choose_counted_gpu() {
    counted_arch=$arch why_arch='as ARCH asks' why_no_registers='' resources='' arch_flags=''
    if [ -z "$arch" ] && probe_gpu; then
        counted_arch=$found why_arch='the installed GPU'
    elif [ -z "$arch" ]; then
        counted_arch=sm_80 why_arch='since no GPU was found; ARCH= chooses another'
    fi
    if ! installed "$nvcc"; then
        why_no_registers='nvcc is not installed'
    elif ! use_gpu "$counted_arch"; then
        why_no_registers="this nvcc does not build for $counted_arch"
    fi
}

# Turns what `nvcc -Xptxas -v` prints into words in threes: symbol, registers, shared bytes.
read_resources() {
    awk -F "'" '
        function figure(unit) { return match($0, "[0-9]+ " unit) ? substr($0, RSTART, RLENGTH) + 0 : 0 }
        /Compiling entry function/ { symbol = $2 }
        /Used [0-9]+ registers/ { printf "%s %d %d ", symbol, figure("registers"), figure("bytes smem") }
    '
}

# counted PROGRAM [ARGUMENT ...]: runs a driver, or the presenter of a file's counts.
counted() {
    "$@" "ARCH=$counted_arch" "WHY_ARCH=$why_arch" "WHY_NO_REGISTERS=$why_no_registers" \
        "RESOURCES=$resources" DEVICE=
}

# Builds whatever nvcc can say of the chosen exercises, and returns to the emulator.
build_resources() {
    reason=$why_emulated
    choose_counted_gpu
    resources_in=$root/build/$variant
    make_scratch
    if [ -z "$why_no_registers" ] && [ "$step" = mine ]; then
        choose_practice
        resources_in=$scratch
        mkdir -p "$scratch/$folders"
        # shellcheck disable=SC2046 # A list of flags.
        (compile_mine_with_nvcc $(optional_flags cpu) -cubin -Xptxas -v -o "$scratch/cubin") \
            >"$scratch/$folders/mine.resources" 2>&1 || why_no_registers='nvcc cannot compile this file'
    elif [ -z "$why_no_registers" ]; then
        # shellcheck disable=SC2086 # The folders' names have no spaces.
        build resources $folders
    fi
    use_emulator "$reason"
}

# count_driver DRIVER [ARGUMENT ...], for the exercise in $folder.
count_driver() {
    resources=''
    [ -n "$why_no_registers" ] || resources=$(cat "$resources_in/$folder"/*.resources | read_resources)
    rm -f "$scratch/counts"
    CUEMU_COUNTS=$scratch/counts counted "$@"
}

explain_file() {
    choose_counted_gpu
    gpu_flags=$arch_flags
    use_emulator ''
    variant=cpu
    build drivers Common/harness/explain-file
    presenter=$root/build/cpu/Common/harness/explain-file/driver
    counted "$presenter" vet "$@" || exit

    variant=count
    compile_with_cuemu >&2 || exit 2
    if [ -z "$why_no_registers" ]; then
        arch_flags=$gpu_flags
        compile_file_with_nvcc -cubin -Xptxas -v -o "$scratch/cubin" >"$scratch/resources" 2>&1 ||
            why_no_registers='nvcc cannot compile this file'
        resources=$(read_resources <"$scratch/resources")
    fi

    export CUEMU_COUNTS="$scratch/counts"
    device=''
    if [ "$format" = json ]; then run_program >&2; else run_program; fi
    status=$?
    counted "$presenter" explain "$@" || exit
    [ $status -eq 0 ] || say "The program itself failed, with status $status."
    exit $status
}
