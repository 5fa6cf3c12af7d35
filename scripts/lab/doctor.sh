# shellcheck shell=sh disable=SC2034,SC2154
# make doctor: what this machine has, what keeps it from using a GPU, and whether a kernel runs.

# fact LABEL TEXT, which may have several lines.
fact() {
    printf '%s\n' "$2" | awk -v "label=$1" '{ printf "%-14s%s\n", (NR == 1 ? label : ""), $0 }'
}

# Keeps the current cause and fix for the end of the report.
finding() {
    { echo && fact cause "$cause" && fact fix "$fix"; } >>"$scratch/findings"
}

# The lists of words in CC and CXX are meant to be split.
# shellcheck disable=SC2086
examine_compilers() {
    if ! (find_host_compilers) 2>"$scratch/log"; then
        fact compilers missing
        cause=$(sed 's/^error: //; s/: the lab needs.*//' "$scratch/log")
        fix='install a C and a C++ compiler: apt install g++ or dnf install gcc-c++'
        finding
        return 1
    fi
    find_host_compilers
    fact 'C compiler' "$($c_compiler --version 2>&1 | head -n 1)"
    fact 'C++ compiler' "$($cxx_compiler --version 2>&1 | head -n 1)"
    gcc_version=$(printf '#ifndef __clang__\n__GNUC__\n#endif\n' | $cxx_compiler -E -P -x c++ - 2>/dev/null | tr -cd 0-9)
    if [ "${gcc_version:-11}" -lt 11 ]; then
        cause="gcc $gcc_version runs the exercises, but is too old for make check and try"
        [ "$gcc_version" -ge 7 ] || cause="gcc $gcc_version lacks C++17"
        fix='install gcc 11 or later, or clang, and name it with CC='
        finding
    fi
}

examine_gpu() {
    probe_gpu
    usable=$?
    if installed "$nvcc"; then
        fact toolkit "$("$nvcc" --version 2>&1 | sed -n 's/.*release \([0-9.]*\).*/CUDA \1, /p')$(command -v -- "$nvcc")"
    else
        fact toolkit none
    fi
    release=$(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null | grep -m 1 '^[0-9]')
    [ "$driver_cuda" = 0.0 ] || release="${release:+$release, }for CUDA up to $driver_cuda"
    fact driver "${release:-none}"
    fact devices "${gpus:-$(gpus_of_driver || gpus_on_bus || echo none)}"

    if [ $usable -ne 0 ]; then
        finding
        # Where nvcc could not ask, the driver may be missing as well.
        [ -n "$gpu_error" ] || gpus_of_driver >/dev/null || { blame_no_device && finding; }
    elif [ -z "$arch" ] && ! use_gpu "$found"; then
        blame_dropped_gpu
        finding
    elif [ -z "$arch" ] && [ "${arch_flags#*compute_}" != "$arch_flags" ]; then
        cause="the GPU's $found is newer than CUDA $toolkit_cuda, so the driver compiles PTX at each first start"
        fix="none is needed; the CUDA $driver_cuda toolkit builds for the GPU itself"
        finding
    fi
}

examine_libraries() {
    if [ -f "$root/build/deps/stb/stb_image_write.h" ]; then
        fact stb 'fetched into build/deps'
    elif sh "$root/scripts/find-stb.sh" "$c_compiler" ask; then
        fact stb installed
    else
        fact stb 'not installed; the first image exercise fetches it, or apt install libstb-dev'
    fi
    if installed "${PMPP_TYPED_MPICC:-mpicc}" && installed mpirun; then
        fact MPI "$(mpirun --version 2>&1 | head -n 2 | grep -m 1 '[0-9]' | tr -s ' ' | sed 's/^ //')"
    else
        fact MPI 'none, so steps that need it are skipped; apt install mpich libmpich-dev'
    fi
}

examine_kernel() {
    cd "$root" || exit
    source=Common/make/doctor.cu
    if [ -n "$why_emulated" ]; then
        fact 'back end' "CPU emulator ($why_emulated)"
        { (compile_with_cuemu) 2>&1 || : >"$scratch/failed"; } | tee "$scratch/log" | sed -un '/^cuemu: found no nvcc/p'
        [ ! -e "$scratch/failed" ] && fact 'its compiler' "$(head -n 1 build/emulator/toolkit)"
    else
        fact 'back end' "GPU ${device:-0}, built with -arch=${arch_flags##*=}"
        (compile_with_nvcc -o "$scratch/program") >"$scratch/log" 2>&1
    fi || {
        fact kernel 'does not compile'
        cause=$(tail -n 20 "$scratch/log") fix='check FLAGS, or name other compilers with CC=, CXX= and NVCC='
        if grep -q 'nvcc was not fetched' "$scratch/log"; then
            cause='the emulator needs nvcc, which could not be fetched'
            fix=$(sed -n 's/.*nvcc was not fetched: //p' "$scratch/log")
        fi
        finding
        return 1
    }
    choose_visible_device
    "$scratch/program" >"$scratch/log" 2>&1 && fact kernel 'compiled, ran and gave the right result' && return
    fact kernel 'compiled, but failed'
    blame_runtime "$(sed -n 's/.*(\(cuda[A-Za-z]*\))$/\1/p' "$scratch/log")" "$(sed 's/.* failed: //' "$scratch/log")"
    [ -z "$why_emulated" ] || cause=$(cat "$scratch/log") fix='check FLAGS, or name other compilers with CC= and CXX='
    finding
    return 1
}

examine_profiler() {
    if ! installed ncu; then
        fact profiler 'no ncu on the PATH; make profile needs Nsight Compute'
    elif ncu --clock-control none --metrics sm__cycles_elapsed.max "$scratch/program" >"$scratch/log" 2>&1; then
        fact profiler 'ncu can read the counters'
    elif grep -q ERR_NVGPUCTRPERM "$scratch/log"; then
        fact profiler 'not permitted'
        blame_counters
        finding
    else
        fact profiler "ncu fails: $({ grep ERROR "$scratch/log" || cat "$scratch/log"; } | head -n 1)"
    fi
}

doctor() {
    make_scratch
    : >"$scratch/findings"
    fact system "$(uname -srm)"
    examine_compilers || { cat "$scratch/findings"; exit 1; }
    examine_gpu
    examine_libraries
    if [ -n "$device" ] && [ -n "$gpus" ] && ! printf '%s\n' "$gpus" | grep -q "^$device: "; then
        refuse "DEVICE=$device: there is no such GPU"
    fi
    choose_backend
    examine_kernel
    healthy=$?
    [ $healthy -ne 0 ] || [ -n "$why_emulated" ] || examine_profiler
    cat "$scratch/findings"
    [ $healthy -ne 0 ] || printf '\nReady. Next: make run EX=vector-multiply\n'
    exit $healthy
}
