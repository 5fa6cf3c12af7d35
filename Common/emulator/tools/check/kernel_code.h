// The parts that watch kernels. observer.c hands them the machine's events.
#pragma once

#include "races.h"

// access.c
void watch_accesses(MachineObserver *observer);

// bounds.c. The array that a site names, if only its declaration shows an overrun; else false.
bool find_array(const Warp *warp, Site *site, Region *array);
// For a touch that its region does not hold, or that has none. It may end the launch.
void report_stray(const Warp *warp, Touch touch);
// For an access, by the host too, that is near its region but not a valid one.
void report_invalid(Finding finding);
void watch_faults(MachineObserver *observer);

// barriers.c
void watch_barriers(MachineObserver *observer);

// masks.c
void note_access_for_masks(const Warp *warp, Site *site);
void watch_masks(MachineObserver *observer);

// probes.c
void probe_shuffle(const Meeting *meeting, unsigned lane, unsigned source, uint32_t *value);
bool is_probing(void);
// Of the launch: a store to global memory, or output.
void note_result(uint64_t place, const char *bytes, size_t count);
void end_probes(Fault fault);

// hang.c
void note_poll_for_hangs(const Warp *warp, uint64_t address);
bool loop_turns(const Warp *warp);

// launches.c
void launch_refused(const Launch *launch, Refusal refusal);
