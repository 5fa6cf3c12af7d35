# shellcheck shell=sh disable=SC2154
# Predictions: that each part of the model bounds the kernel that is made for it, and that every
# command labels them. They do not depend on this machine's speed.

# field_of KEY VALUE FIELD: from the JSON object that has this key.
field_of() {
    sed -n "/\"$1\": \"$2\"/s/.*\"$3\": \"\{0,1\}\([^,\"}]*\).*/\1/p" "$scratch/out"
}

# is_within FIGURE LEAST MOST
is_within() {
    awk -v "x=$1" -v "least=$2" -v "most=$3" 'BEGIN { exit !(x != "" && x >= least && x <= most) }'
}

on_h100='BACKEND=cpu ARCH= CARD=h100'
# shellcheck disable=SC2086 # A list of variables.
{
    # Each range is worked out from the card's table, in the program.
    lab . explain FILE=Common/tests/emulator/bounded.cu FORMAT=json $on_h100
    while read -r kernel least most bound; do
        is_within "$(field_of kernel "$kernel" predicted_ms)" "$least" "$most" &&
            [ "$(field_of kernel "$kernel" bound)" = "$bound" ]
        verdict "$kernel is bound by $bound, and takes $least to $most ms"
    done <<'CASES'
streaming 0.021 0.027 DRAM
tiny_blocks 0.039 0.046 block launches
conflicted 0.033 0.040 L1 and shared memory
roots 0.032 0.040 special functions
queued 0.115 0.122 atomics
chained 0.016 0.020 latency
one_long_block 0.082 0.130 the longest block
nothing 0.002 0.003 kernel launches
CASES

    lab . run FILE=Common/tests/emulator/bounded.cu $on_h100
    while read -r least most work; do
        is_within "$(sed -n "s/^$work //p" "$scratch/out")" "$least" "$most"
        verdict "events give $least to $most ms for $work"
    done <<'CASES'
0.115 0.135 queued
0.30 0.36 two streams
0.60 0.68 one stream
0.24 0.27 children
0.32 0.35 mapped
1.95 2.05 faulted
0.002 0.02 resident
20 60000 sleep
CASES
    [ "$(grep -c 'predicted for the H100, not measured$' "$scratch/err")" -eq 1 ]
    verdict 'one line says that they are predicted'

    # About a thousand levels, each with a fill, a launch and a word back.
    lab . run EX=bfs STEP=frontier CASE=grid FORMAT=json $on_h100
    is_within "$(field_of step frontier predicted_ms)" 15 30 && succeeds_with '"predicted_size": "1048576"'
    verdict 'a search that the host steers is predicted from smaller ones'

    # Its blocks wait for each other, as long as the host's threads happen to make them.
    lab . run EX=edit-distance STEP=tiles,persistent FORMAT=json $on_h100
    is_within "$(field_of step persistent predicted_ms)" 0.5 "$(field_of step tiles predicted_ms)"
    verdict 'waiting on the emulator adds nothing to a prediction'

    lab . run EX=tiled-matmul FORMAT=json $on_h100
    naive=$(field_of step naive predicted_ms)
    is_within "$(field_of step fixed-tile predicted_ms)" 3 "$naive" && is_within "$naive" 4.5 6.7 &&
        succeeds_with '"size": "100x70x50".*"ms": .*"predicted_for": "h100".*"predicted_size": "3000x2500x2100"'
    verdict "make run predicts at the GPU's size, where tiles pay"

    lab . run EX=vector-multiply STEP=per-element,host-flow $on_h100
    succeeds_with '^Predicted for the H100, not measured: .*67,108,864' && succeeds_with '^per-element +ok +0\.[23].*%  DRAM$' &&
        succeeds_with '^host-flow +ok +[89][0-9]\..*link to the host' && ! succeeds_with '^tuned|emulated ms'
    verdict 'a list of steps is predicted, copies and all'

    lab . run EX=vector-multiply STEP=tuned PREDICT=0 $on_h100
    succeeds_with '^tuned +ok +no prediction: PREDICT=0'
    verdict 'PREDICT=0 only checks'

    lab . sweep EX=vector-multiply STEP=per-element BLOCK=32,256 $on_h100
    succeeds_with '^ +32 +ok .*block launches' && succeeds_with 'Best, as predicted: 256'
    verdict 'make sweep names the best block'

    lab . run EX=vector-multiply STEP=per-element BACKEND=cpu ARCH= CARD=h200 FORMAT=json
    is_within "$(field_of predicted_for h200 predicted_ms)" 0.18 0.26
    verdict 'another card has other times'

    lab . explain EX=matvec STEP=per-row $on_h100
    succeeds_with '^ *(9[0-9]|100)% +[0-9]+\.[0-9] .*\|' && succeeds_with '^  time +Predicted for the H100'
    verdict 'make explain gives the time to the line that takes it'

    copy_lab
    first=$copy/Exercises/Chapter02/Exercise01-vector-multiply
    lab "$first" try $on_h100
    book_answer "$first" >"$first/mine.cu"
    sed 's/<<<ceil_div(n, block), block>>>/<<<ceil_div(n, 32), 32>>>/' "$first/mine.cu" >"$first/mine-narrow.cu"
    lab "$first" run STEP=tuned,mine,mine-narrow $on_h100
    [ "$(grep -c '^step ' "$scratch/out")" -eq 1 ] && succeeds_with '^tuned +ok +0\.2' &&
        succeeds_with '^mine +ok +0\.[23]' && succeeds_with '^mine-narrow +ok +1\.2.*block launches'
    verdict "two of the learner's files stand in one table"
    lab "$first" run STEP=mine,mine-lost $on_h100
    fails_with 'there is no mine-lost.cu'
    verdict 'a missing one is named'
    lab "$first" try BACKEND=cpu ARCH=
    succeeds_with '^mine +ok +0\.[23].*DRAM' && succeeds_with '^tuned +ok +0\.2' && succeeds_with '^Solved'
    verdict "make try sets the learner's predicted time beside the book's"
}
