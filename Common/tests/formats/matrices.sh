# shellcheck shell=sh disable=SC2154
# The Matrix Market reader, and spmv on a user's files.

lab Common/tests/formats/matrices run
count_lines "the tests in Common/tests/formats/matrices"

spmv() {
    lab . run EX=spmv BACKEND=cpu "INPUT=$scratch/a.mtx" "OUTPUT=$scratch/y.txt" "$@"
}

banner='%%MatrixMarket matrix coordinate real general'

printf '%s\r\n' "$banner" '3 9 4' '1 9 1.5D0' '3 7 -1' '1 1 2' '1 9 0.25' >"$scratch/a.mtx"
spmv FORMAT=json
succeeds_with '"rows": ?3, ?"cols": ?9, ?"nonzeros": ?3,' && [ "$(xargs <"$scratch/y.txt")" = '5.5 0 -7' ]
verdict "spmv multiplies a file's matrix by 1 + j mod 7, and reports its size"

printf '%s\n' "$banner" '1 2 1' '1 2 3e38' >"$scratch/a.mtx"
spmv
fails_with 'a.mtx: the products of row 1 are too large' && [ "$(xargs <"$scratch/y.txt")" = '5.5 0 -7' ]
verdict "spmv refuses a product that overflows, and keeps the old OUTPUT"

printf '%s\n' "$banner" '2 0 0' >"$scratch/a.mtx"
spmv
succeeds_with '^Wrote' && [ "$(xargs <"$scratch/y.txt")" = '0 0' ]
verdict "spmv takes a matrix without entries"

awk -v "banner=$banner" 'BEGIN {
    print banner "\n50000 50000 50000"
    for (j = 1; j <= 50000; j++) print 1, j, 1
}' >"$scratch/a.mtx"
spmv
succeeds_with '^ell +skip +would not fit in memory' && [ "$(head -n 1 "$scratch/y.txt")" = 199997 ]
verdict "one huge row rules out ell, and not the other steps"

# The number of rows, and their lengths in turn. The first three fill tiles with whole rows: many to
# a thread, few and long, and nearly to the brim. The rest end at the edges of tiles and pieces.
for shape in '1500 3 2 3' '9 255 254' '13 340 340 339' '9 0 511 512 513 0 1 1024 1023 2049' \
    '6 4221 4222 4223 4224 4225 15'; do
    awk -v "banner=$banner" -v "shape=$shape" 'BEGIN {
        lengths = split(shape, word) - 1
        for (i = 0; i < word[1]; i++) entries += word[2 + i % lengths]
        print banner "\n" word[1], 2100000, entries
        for (i = 0; i < word[1]; i++)
            for (k = 0; k < word[2 + i % lengths]; k++) print i + 1, 1 + i + 490 * k, 1 + (i + k) % 5
    }' >"$scratch/a.mtx"
    spmv STEP=tuned
    succeeds_with '^tuned +ok'
    verdict "spmv's tuned step is right for the rows and lengths $shape"
done
