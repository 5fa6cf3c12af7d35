# shellcheck shell=sh disable=SC2154
# The streams exercise measures its stages alone, and draws a timeline that says where it is from.

lab . run EX=streams BACKEND=cpu SIZE=1000 CHUNKS=5 FORMAT=json "OUTPUT=$scratch/timeline.svg"
[ "$status" -eq 0 ] && awk -F '[:,}] *' '
    {
        for (i = 1; i < NF; i++) field[$i] = $(i + 1) + 0
        most = field["\"upload_ms\""]
        if (field["\"kernel_ms\""] > most) most = field["\"kernel_ms\""]
        if (field["\"download_ms\""] > most) most = field["\"download_ms\""]
        right += most > 0 && most == field["\"slowest_stage_ms\""]
    }
    END { exit right != 4 }' "$scratch/out"
verdict 'each step of streams has the slowest of the three stages in its JSON'

# Three bars each for the legend, the job in one piece and the five chunks.
[ "$(grep -c '^<rect x=' "$scratch/timeline.svg")" -eq 21 ] &&
    grep -q "not a GPU's" "$scratch/timeline.svg"
verdict "the timeline has a bar for each stage of each chunk, and says that it is the emulator's"

lab . run EX=streams BACKEND=cpu "OUTPUT=$scratch/timeline.png"
fails_with 'timeline.png: .*\.svg' && [ ! -e "$scratch/timeline.png" ]
verdict 'a timeline is refused under any name but .svg'
