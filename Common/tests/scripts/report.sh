# shellcheck shell=sh disable=SC2154,SC2016,SC2034
# make report: its page, its files and its refusals.

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null; then
    echo 'skip: make report needs python3'
    skipped=$((skipped + 1))
    return
fi

reports=$scratch/reports
page=$reports/page.html
mkdir -p "$reports/folder.html" "$reports/no-python" "$reports/no-plots"

# page_has TEXT ...
page_has() {
    for text in "$@"; do
        grep -qF -- "$text" "$page" || return
    done
}

PYTHONPATH=scripts/report python3 -B Common/tests/scripts/test_report.py "$reports" >"$scratch/out" 2>"$scratch/err"
status=$?
count_lines "the report's reader and its pages of GPU runs"

PYTHONPATH=scripts/benchmarks python3 -B Common/tests/scripts/test_results.py >"$scratch/out" 2>"$scratch/err"
status=$?
count_lines 'how the results are judged'

echo mine >"$reports/page.jsonl"
lab Exercises/Chapter05/Exercise01-tiled-matmul report BACKEND=cpu SIZE=32 "OUTPUT=$page"
succeeds_with 'The report is .*page\.html' && grep -q '\[1/1\] tiled-matmul' "$scratch/err" &&
    page_has 'PMPP Lab on the CPU emulator' '<dt>C compiler</dt>' '<th>predicted ms</th>' 'predicted for h100 at size 32x32x32' \
        '<th>tiled</th><td>ok</td>' 'library was skipped: slow to compile' '</html>'
verdict "the page of a folder's exercise has its machine, its table and its reasons"

page_has 'ridge point is 20 flops per byte' '<th>flops per counted byte</th>' &&
    ! page_has 'Not placed' && ! page_has '<th>GFLOP/s'
verdict "the emulator's roofline places every step by counts, and shows no speed as measured"

! grep -Eq '(src|href)="[^#d]|<link|<script|@import' "$page"
verdict 'the page needs no other file'

[ "$(cat "$reports/page.jsonl")" = mine ] && succeeds_with 'BASE=.*page-2\.jsonl' &&
    grep -q '"step": "tiled"' "$reports/page-2.jsonl"
verdict 'the run is saved under a free name'

if python3 -c 'import matplotlib' 2>/dev/null; then
    page_has 'aria-label="The steps of tiled-matmul' 'aria-label="The roofline of every step' \
        '>fixed-tile</text>'
    verdict 'the page has its charts'
else
    echo 'skip: the charts need matplotlib'
    skipped=$((skipped + 1))
fi

# The other pages come without matplotlib, which is also quicker.
echo 'raise ImportError("hidden")' >"$reports/no-plots/matplotlib.py"
plain_lab() {
    (
        export PYTHONPATH="$reports/no-plots"
        lab "$@"
        exit "$status"
    )
    status=$?
}

base_name='a $(shell touch ran) `touch ran`;<b>.jsonl'
cp "$reports/page-2.jsonl" "$reports/$base_name"
export PWD
cd "$reports" && plain_lab . -s -C "$root" report EX=tiled-matmul BACKEND=cpu SIZE=32 BLOCK=8x8 \
    "BASE=$base_name" OUTPUT=page.html FORMAT=json
cd "$root" && [ ! -e ran ] && [ ! -e "$reports/ran" ] &&
    page_has '&lt;b&gt;.jsonl' 'predicted vs base' 'The block differs: 8x8 here, 16x16 in the base'
verdict 'BASE is only a name, relative to where make was typed, and is set beside the run'

succeeds_with '"block": "8x8"' && cmp -s "$scratch/out" "$reports/page-3.jsonl"
verdict 'with FORMAT=json, the run is all that stdout has'

page_has 'python3 -m pip install matplotlib' '<table>' && ! page_has '<svg'
verdict 'without matplotlib the tables come, with the command that installs it'

plain_lab . report EX=grayscale BACKEND=cpu SIZE=32 "OUTPUT=$page"
if [ "$(cat build/deps/stb.state)" = missing ]; then
    page_has 'No picture of grayscale' stb
else
    page_has 'alt="The output of grayscale" src="data:image/png;base64,iVBOR'
fi
verdict 'the page has the output picture, or says that stb is missing'

plain_lab . report EX=bezier BACKEND=cpu SIZE=8 "OUTPUT=$page"
page_has 'alt="The output of bezier" src="data:image/svg'
verdict 'a drawing is on the page too'

plain_lab . report EX=spmv BACKEND=cpu SIZE=8 "OUTPUT=$page"
page_has '<table>' && ! page_has 'of spmv" src' && ! page_has 'No picture'
verdict 'an output that is no picture is not asked for'

plain_lab Common/tests/harness/faulty report STEP=tail "OUTPUT=$page"
[ "$status" -ne 0 ] && page_has '>FAIL</td>' 'tail failed: out[960]' '0 steps passed, 1 failed'
verdict 'a failure gives a page with the reason, and a non-zero exit'

echo old >"$page"
printf '# mine\n{"exercise": "reduction"}\n' >"$reports/wrong.jsonl"
while IFS='|' read -r variable message; do
    lab . report EX=reduction "OUTPUT=$page" "$variable"
    fails_with "^error: .*$message" && [ "$(grep -c '^error' "$scratch/err")" -eq 1 ] &&
        ! grep -q '\[1/' "$scratch/err" && [ "$(cat "$page")" = old ]
    verdict "make report is refused, and keeps the old page, with: $message"
done <<CASES
OUTPUT=$reports/page.pdf|ends in .html
OUTPUT=$reports/absent/page.html|its folder does not exist
OUTPUT=$reports/folder.html|it is a folder
BASE=$page|that is the BASE file
BASE=$reports/absent.jsonl|absent.jsonl: No such file
BASE=$reports/wrong.jsonl|wrong.jsonl: line 2: "step" is missing
BASE=/dev/null|it has no steps
BLOCK=2048|from 1 to 1024
FILE=a.cu|is for exercises
CASES

printf '#!/bin/sh\nexit 127\n' >"$reports/no-python/python3"
chmod +x "$reports/no-python/python3"
whole_path=$PATH PATH=$reports/no-python:$PATH
lab . report
PATH=$whole_path
fails_with '^error: make report needs python3'
verdict 'without python3, make report says so'
