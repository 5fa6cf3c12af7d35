# shellcheck shell=sh disable=SC2154
# blur's tuned step at the radii that `make test` leaves out. Its path depends on radius % 4 and on
# width % 4, and it hands a radius of 16 on. The widths end just past a strip of 224 pixels.

for setting in '3 448x50' '4 449x26' '6 225x13' '15 452x61' '15 451x61' '16 40x40'; do
    lab . run EX=blur BACKEND=cpu STEP=tuned PREDICT=0 "RADIUS=${setting% *}" "SIZE=${setting#* }"
    succeeds_with '^tuned +ok'
    verdict "blur's tuned step is exact with the radius and size $setting"
done
