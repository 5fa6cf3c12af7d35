# shellcheck shell=sh disable=SC2154
# The harness fails each wrong step, for the right reason.

faulty=Common/tests/harness/faulty

lab $faulty run STEP=right
succeeds_with '^right +ok'
verdict 'a right step passes'

succeeds_with '^right +ok .* \*$' && succeeds_with '^\* right: On an H100, it waits\.$'
verdict 'a step that is known to be slower is marked, with its reason'

while IFS='|' read -r step variables reason; do
    # shellcheck disable=SC2086 # A list of variables.
    lab $faulty run "STEP=$step" $variables
    fails_with "$reason" && fails_with "repeat it: make run EX=faulty STEP=$step SIZE=10x100 BLOCK=64"
    verdict "step $step $variables fails with: $reason"
done <<'CASES'
nan||out\[500\] \(row 5, column 0\): got -?nan, expected [23]\..*; 1 of 1,000 wrong
nothing||out\[0\].*not written.*1,000 of 1,000 wrong
tail||out\[960\] \(row 9, column 60\).*40 of 1,000 wrong
past-end||wrote past the end of out, at index 1000
before-start||wrote before the start of out, at index -1
changes-input||changed its input in, first at index 999
first-call||right on its first call, but not on a later one
accumulates||1,000 of 1,000 wrong
inexact||1,000 of 1,000 wrong
bad-launch||CUDA error: invalid
crashes||illegal memory access
exits||it ended the program
nan|ANY_ORDER=1|occurs 1 times, expected 0 times.*1 of 1,000 wrong
nan|SAMPLED=1|out\[500\].*expected a finite number
tail|SAMPLED=1|out\[960\]
CASES

for step in tail first-call; do
    lab $faulty test STEP=$step
    fails_with "STEP=$step SIZE=1x1 "
    verdict "make test finds the smallest failure of $step"
done

lab $faulty run STEP=nan FORMAT=json
[ "$status" -ne 0 ] && grep -q '"status": "fail", "reason": "out.500' "$scratch/out" &&
    ! grep -q '"ms"' "$scratch/out"
verdict 'a failure has a reason and no time in JSON'

lab $faulty run STEP=right SAMPLED=1
succeeds_with 'reference is sampled: 1 row in 7 '
verdict 'the table says that a reference is sampled'
