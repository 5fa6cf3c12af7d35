# shellcheck shell=sh disable=SC2154
# mpi-stencil's ranks: how they are started, and how they end when something goes wrong.

copy_lab
exercise=$copy/Exercises/Chapter20/Exercise02-mpi-stencil

# said_once PATTERN: the last `lab` failed, and one line of its stderr matches.
said_once() {
    [ "$status" -ne 0 ] && [ "$(grep -Ec -- "$1" "$scratch/err")" -eq 1 ]
}

# with_mine STATEMENTS GOAL [VARIABLE ...]: four ranks take a step that is just these.
with_mine() {
    printf '#include "sweep.cuh"\nvoid sweeps_mine(Slab slab, int, dim3) { %s }\n' "$1" >"$exercise/mine.cu"
    shift
    lab "$exercise" "$@" STEP=mine BACKEND=cpu RANKS=4 SIZE=5x5x8 BLOCK=8x8
}

lab "$exercise" run BACKEND=cpu RANKS=4 SIZE=9x8x3 FORMAT=json
if grep -q 'needs MPI' "$scratch/err"; then
    skipped=$((skipped + 1))
else
    [ "$status" -eq 0 ] && [ "$(wc -l <"$scratch/out")" -eq 3 ] &&
        [ "$(grep -c '"ranks": 4, .*"status": "pass"' "$scratch/out")" -eq 2 ]
    verdict 'four ranks on three planes pass, with one object for each step'

    lab "$exercise" run BACKEND=cpu RANKS=4 SIZE=1x1x70000
    said_once '^error: size'
    verdict 'a size is refused once'

    with_mine 'CHECK_CUDA(cudaSetDevice(9 + slab.nx));' run
    said_once 'invalid device' && said_once 'repeat it: .*RANKS=4'
    verdict 'an error of every rank is told once'

    with_mine 'if (slab.above.rank == MPI_PROC_NULL) CHECK_CUDA(cudaSetDevice(9));
        MPI_Barrier(MPI_COMM_WORLD);' run FORMAT=json
    said_once '^Rank 3 of 4 has ended' && [ "$(grep -c '"status": "fail"' "$scratch/out")" -eq 1 ]
    verdict 'a rank that ends does not leave the others waiting'
fi

lab "$exercise" run BACKEND=cpu MPICC=no-such-mpicc
said_once 'needs MPI: apt install'
verdict 'without MPI, the steps say how to install it'
rm -f "$exercise/mine.cu"
