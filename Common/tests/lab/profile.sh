# shellcheck shell=sh disable=SC2154
# make profile, with a stand-in for Nsight Compute.

# shellcheck source=Common/tests/lab/stand-ins/machine.sh
. Common/tests/lab/stand-ins/machine.sh

printf '"%s"\r\n' 'ID","Kernel Name","Section","Metric Name","Metric Unit","Metric Value' \
    '0","sum<1, 2>","","gpu__time_duration.sum","ns","3,000' \
    '0","sum<1, 2>","","smsp__thread_inst_executed_per_inst_executed.ratio","","32' \
    '1","other","","gpu__time_duration.sum","ns","500' \
    '1","other","","dram__throughput.avg.pct_of_peak_sustained_elapsed","%","n/a' \
    '2","sum<1, 2>","","gpu__time_duration.sum","ns","1,000' \
    '2","sum<1, 2>","","smsp__thread_inst_executed_per_inst_executed.ratio","","16' >"$stand_ins/table"
on_machine '' profile FILE=Common/make/doctor.cu FORMAT=json
succeeds_with '"kernel": "sum<1, 2>", "launches": 2, "ms": 0.004, "lanes_active": 0.875}'
verdict "a kernel's launches are added up, and their shares weighted by time"
on_machine '' profile FILE=Common/make/doctor.cu
succeeds_with '^  memory +none$' && ! succeeds_with ' 0% of the peak'
verdict 'a metric that the chip lacks is not shown as 0'

# Damaged tables are read as far as they go.
mv "$stand_ins/table" "$scratch/table"
for seed in 1 2 3 4 5 6; do
    awk -v "seed=$seed" 'BEGIN { srand(seed) }
        { at = int(rand() * length); print substr($0, 1, at) substr($0, at + int(rand() * 9)) }' \
        "$scratch/table" >"$stand_ins/table"
    on_machine '' profile FILE=Common/make/doctor.cu FORMAT=json
    succeeds_with '"kernel"' || fails_with 'measured no kernel'
    verdict "a damaged table, with seed $seed, is read or refused"
done

on_machine COUNTERS= profile FILE=Common/make/doctor.cu
fails_with "may not read the GPU's counters.*NVreg_RestrictProfilingToAdminUsers"
verdict 'profile says how to get permission'
