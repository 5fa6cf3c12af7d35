# shellcheck shell=sh disable=SC2154
# The PQR reader and the OpenDX writer, and potential on a user's file.

lab Common/tests/formats/molecules run
count_lines "the tests in Common/tests/formats/molecules"

potential=Exercises/Chapter18/Exercise01-potential
printf 'ATOM 1 NA ION 1 100 0 0 1 2\r\nATOM 2 CL ION 2 104 0 0 -0.25 2\r\n' >"$scratch/ions.pqr"

lab $potential run "INPUT=$scratch/ions.pqr" POINTS=15 FORMAT=json "OUTPUT=$scratch/map.DX"
succeeds_with '"atoms": ?2, ?"charge": ?0.75, ?"spacing": ?1,'
verdict "potential reports a file's atoms and charge, with points that fall on atoms"

# The first point is at (95, -5, -5): 560.46 * (1 / sqrt(75) - 0.25 / sqrt(131)) kT/e.
grep -q '^origin 9.5.*e+01 -5.0.*e+00 -5.0' "$scratch/map.DX" &&
    grep -A 1 'data follows' "$scratch/map.DX" | grep -q '^5.2474[0-9]*e+01 '
verdict "the map is the direct sum, in kT/e and the molecule's own coordinates"

lab $potential run "OUTPUT=$scratch/map.txt"
fails_with 'map.txt: end the name with .dx'
verdict "an OUTPUT of another kind is refused"

lab $potential run SIZE=8009 POINTS=7
succeeds_with '^cutoff differs from the direct sum by'
verdict "every step takes more atoms than constant memory holds"
