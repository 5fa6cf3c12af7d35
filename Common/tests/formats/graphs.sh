# shellcheck shell=sh disable=SC2154
# The graph reader, and bfs on a user's file.

lab Common/tests/formats/graphs run
count_lines "the tests in Common/tests/formats/graphs"

bfs=Exercises/Chapter15/Exercise01-bfs
printf 'source,target\r\n9007199254740993,20\r\n20,5\r\n5,70\r\n' >"$scratch/edges.csv"

lab $bfs run "INPUT=$scratch/edges.csv" FORMAT=json
succeeds_with '"vertices": ?4, ?"edges": ?3, ?"reached": ?2, ?"depth": ?1'
verdict "bfs starts from the smallest id, and reports what it reached"

lab $bfs run "INPUT=$scratch/edges.csv" SOURCE=9007199254740993 "OUTPUT=$scratch/levels"
[ "$(tr '\n' ';' <"$scratch/levels")" = '5 2;20 1;70 3;9007199254740993 0;' ]
verdict "SOURCE and OUTPUT are in the file's own ids"

lab $bfs run "INPUT=$scratch/edges.csv" SOURCE=6
fails_with 'SOURCE=6: .*edges.csv has no such vertex'
verdict "a SOURCE that the file lacks is refused"

# A hub, a layer behind its spokes and then a chain: push, pull twice, and push again.
awk 'BEGIN {
    for (v = 1; v <= 600; v++) print 0, v "\n" v, v + 600
    for (v = 1200; v < 1210; v++) print v, v + 1
}' >"$scratch/tail.txt"
lab $bfs run "INPUT=$scratch/tail.txt" FORMAT=json
succeeds_with '"reached": ?1211, ?"depth": ?12'
verdict "direction-optimizing pushes from a list that it has pulled"
