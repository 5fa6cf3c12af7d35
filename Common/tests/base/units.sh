# shellcheck shell=sh disable=SC2154,SC2034
# The test programs that are written in C.

for program in base/units harness/units formats/images exercises/device-query; do
    lab "Common/tests/$program" run
    count_lines "the tests in Common/tests/$program"
done
