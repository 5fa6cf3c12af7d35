# shellcheck shell=sh disable=SC2034,SC2154
# make try: takes the learner's file through the edge sizes, the checker, the counters and the GPU.

LACKS='error: the emulator does not have'

# The processor time of a process's first thread, which a busy machine does not inflate.
busy_seconds() {
    awk '{ print int(($14 + $15) / 100) }' "/proc/$1/task/$1/stat"
}

# guarded NAME SECONDS PROGRAM [ARGUMENT ...]: runs a driver into $scratch/NAME.log, and stops it
# when one case takes too long. The driver keeps the variables of its current case in NAME.case.
guarded() {
    log=$scratch/$1.log case_file=$scratch/$1.case patience=$2
    shift 2
    : >"$case_file"
    # The limit on file size ends a loop that prints.
    (ulimit -f 20000 && exec "$@" "CASE_FILE=$case_file") >"$log" 2>&1 </dev/null &
    child=$!
    (
        last=none
        while sleep 1 && kill -0 $child; do
            now=$(cat "$case_file") waited=$((${waited:-0} + 1))
            busy=$(busy_seconds $child || date +%s)
            [ "$now" = "$last" ] || waited=0 busy_before=$busy last=$now
            if [ $((busy - busy_before)) -ge "$patience" ] || [ $waited -ge $((12 * patience)) ] ||
                [ -e "$scratch/decided" ]; then
                kill -s KILL $child
            fi
        done
    ) >/dev/null 2>&1 </dev/null &
    watchdog=$!
    wait $child 2>/dev/null
    ended=$?
    kill $watchdog 2>/dev/null
    last_case=$(cat "$case_file")
    case $ended in
    0) [ "$last_case" = finished ] && return 0 || ending='ended the program' ;;
    137) ending="was stopped after $patience s: a loop does not end, or does far too much" ;;
    153) ending='was stopped: it prints without end' ;;
    1) grep -Eq 'repeat it:|answers are right' "$log" && return 1 || ending='ended the program' ;;
    2) return 2 ;;
    *) ending='crashed on the host' ;;
    esac
    printf '\n%s %s%s.\n' "$mine" "$ending" "${last_case:+, at $last_case}" >>"$log"
    return 1
}

# A log's start and end, without what a kernel's printf may have put between them.
show_log() {
    awk '{ lines[NR % 30] = $0 } NR <= 60 { print substr($0, 1, 400) }
        END {
            if (NR > 90) print "..."
            for (i = (NR > 90 ? NR - 29 : 61); i <= NR; i++) print substr(lines[i % 30], 1, 400)
        }' "$scratch/$1.log"
}

# not_solved REASON
not_solved() {
    : >"$scratch/decided" # Stops the stages that are still running.
    wait
    [ -n "$narrowed" ] || note_event failed "$topic" "$mine" "$print"
    [ "$format" != json ] || json_verdict fail "$1"
    printf '\nNot solved yet: %s.\n' "$1"
    case $1 in *compile*) ;; *) echo "For a nudge: make hint EX=$topic${bug:+ BUG=$bug}" ;; esac
    exit 1
}

json_verdict() {
    printf '{"exercise": "%s", "step": "mine", "file": "%s", "status": "%s"%s}\n' "$topic" "$mine" \
        "$1" "${2:+, \"reason\": \"$2\"}" >&3
}

# passes NAME STATUS TITLE: shows how a stage went. Bad variables end the run.
passes() {
    [ "$2" -ne 2 ] || { show_log "$1" >&2 && exit 2; }
    [ "$2" -eq 0 ] && echo "ok    $3" && return
    echo "FAIL  $3"
    show_log "$1"
    return 1
}

count_both() {
    [ -z "$narrowed" ] || return 0
    export CUEMU_SMS=4 # The counted sizes are small, and must still be several times a grid that fills the device.
    cp "$scratch/plain.o" "$scratch/count.o"
    link_practice "$scratch/count" build/cpu build/bin/cuemu --count >"$scratch/count.log" 2>&1 || return 1
    CUEMU_COUNTS=$scratch/book.counts "$root/build/count/$folders/driver" tally >"$scratch/book.log" 2>&1
    CUEMU_COUNTS=$scratch/mine.counts guarded count 20 "$scratch/count" tally "BUG=$bug"
}

# The checker is built, and the counters run, while the edge sizes are being tried.
try_on_emulator() {
    link_mine check "$scratch/check" >"$scratch/check.log" 2>&1 &
    check_job=$!
    if ! link_mine '' "$scratch/plain" >"$scratch/compile.log" 2>&1; then
        wait
        return 1
    fi
    show_log compile
    count_both &
    count_job=$!
    guarded edges 5 "$scratch/plain" test "$@" DEVICE=
    edges=$?
    if [ -z "$why_emulated" ] && grep "$LACKS" "$scratch/edges.log" >>"$scratch/compile.log"; then
        wait
        return 1
    fi
    wait $check_job || { show_log check && not_solved 'the checker cannot build it'; }

    if ! passes edges $edges 'edge sizes and blocks'; then
        # shellcheck disable=SC2086 # A list of variables.
        guarded check 5 "$scratch/check" check "$@" $last_case DEVICE=
        if grep -q ': error: ' "$scratch/check.log"; then
            printf '\nThe checker, on that case:\n\n'
            awk '/: error: / { reports++ } reports == 1 && !NF { exit } reports == 1' "$scratch/check.log"
        fi
        not_solved 'a case fails'
    fi
    guarded check 20 "$scratch/check" check "$@" DEVICE=
    passes check $? 'the checker' || not_solved 'it is right only by luck'

    wait $count_job
    counted=$?
    [ -z "$narrowed" ] || return 0
    [ $counted -eq 0 ] && echo 'ok    the counters' || echo 'FAIL  the counters'
    if [ $counted -ne 0 ] || [ -n "$why_emulated" ]; then
        echo && show_log book && show_log count
    fi
    [ $counted -eq 0 ] || not_solved "see its budget, and make explain EX=$topic STEP=mine${bug:+ BUG=$bug}"
}

# Without the emulator, only the names that the file calls tell whether the host does the work.
judge_uncounted() {
    ! nm -u "$scratch/gpu.o" | grep -Eq 'cuda(Memcpy|MallocManaged|MallocHost|HostAlloc|HostRegister)' ||
        not_solved 'it is right, but it moves data through the host; the kernels must do all of the work'
}

try_on_gpu() {
    build practice "$folders"
    link_mine_for_gpu "$scratch/gpu" || not_solved 'nvcc cannot compile it'
    guarded gpu 20 "$scratch/gpu" test "$@"
    passes gpu $? 'edge sizes and blocks, on the GPU' || not_solved 'a case fails on the GPU'
    if [ -z "$emulated" ]; then
        (goal=check && execute "$scratch/gpu" check "$@") >"$scratch/sanitizer.log" 2>&1
        passes sanitizer $? compute-sanitizer || not_solved 'it is right only by luck'
    fi
    guarded timed 120 "$scratch/gpu" run "$@" FORMAT=json
    passes timed $? 'the full size, on the GPU' || not_solved 'the full size fails on the GPU'
    build drivers "$folders"
    printf '\n%-20s %10s %12s\n' step ms rate
    { "$root/build/$variant/$folders/driver" run "$@" FORMAT=json && cat "$scratch/timed.log"; } | awk '
        function field(name) { return match($0, "\"" name "\": \"?[^,\"}]*") ? substr($0, RSTART + length(name) + 4, RLENGTH - length(name) - 4) : "" }
        /"ms": / { printf "%-20s %10.4f %12.1f %s\n", substr(field("step"), 2), field("ms"), field("rate"), substr(field("unit"), 2) }'
    [ -n "$emulated" ] || judge_uncounted
}

try_once() (
    print=$(fingerprint "$source")
    rm -f "$scratch/decided"
    echo "$topic: trying $source"
    emulated=yes
    if ! try_on_emulator "$@"; then
        emulated=''
        if [ -n "$why_emulated" ] || ! grep -q "$LACKS" "$scratch/compile.log"; then
            show_log compile
            not_solved 'it does not compile'
        fi
        echo "skip  the emulator: $(sed -n 's/.*error: the emulator \([^;]*\).*/it \1/p' "$scratch/compile.log" | head -n 1)"
    fi
    [ -n "$why_emulated" ] || try_on_gpu "$@"
    [ "$format" != json ] || json_verdict pass ''
    if [ -n "$narrowed" ]; then
        printf '\nIt passes with %s. To count as solved, try it without.\n' "$narrowed"
    elif [ -z "$emulated" ] && grep -q '\.budget *=' "$root/$folders/test.c"; then
        printf '\nIt is right. To count as solved it must keep its budget too, which only the emulator can count.\n'
    elif [ "$print" != "$(fingerprint "$source")" ]; then
        printf '\nIt passed, but has been edited since. Try it again.\n'
    else
        note_event solved "$topic" "$mine" "$print"
        next=$(next_task)
        printf '\nSolved.%s\n' "${next:+ Next: $next}"
    fi
)

try() {
    [ -z "$file$input$output" ] || refuse "make try takes no FILE, INPUT or OUTPUT; make run STEP=mine takes the last two"
    choose_practice
    topic=$(topic_of "$folders") narrowed=''
    for variable in "$@"; do
        case $variable in
        *= | EX=* | BUG=* | WATCH=* | BACKEND=* | DEVICE=* | ARCH=* | FORMAT=* | SEED=*) ;;
        CC=* | CXX=* | NVCC=* | MPICC=* | FLAGS=* | WERROR=* | STEP=mine) ;;
        *) narrowed="$narrowed${narrowed:+ }$variable" ;;
        esac
    done
    hand_out
    choose_backend
    build_for_mine
    make_scratch
    exec 3>&1
    [ "$format" != json ] || exec >&2
    set -- "$@" FORMAT= STEP= "BUG=$bug" "WHY_EMULATED=${why_emulated:-first}"
    [ -n "$watch" ] || { try_once "$@"; exit; }
    while :; do
        watched=$(fingerprint "$source")
        try_once "$@"
        printf '\nWatching %s; Ctrl-C stops.\n\n' "$source"
        # An editor may remove the file for a moment as it saves.
        while [ ! -f "$source" ] || [ "$watched" = "$(fingerprint "$source")" ]; do sleep 0.2; done
    done
}
