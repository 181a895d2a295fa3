// The latch, by which kernels halt a batch of steps, and the report that the host reads after the batch.
#pragma once

// The steps of a batch are numbered from 0, and each has two phases. The first word of the latch's buffer holds the
// earliest phase that called a halt, and every later phase returns at once.
#define MOVING(step) (2 * (step))
#define WATCHING(step) (2 * (step) + 1)
#define NOT_HALTED (~0u)

// Further words of that buffer. Those that all groups contend for lie a cache line apart. `summarise` resets all
// before FAST_MOVERS.
enum {
    REBUILDS = 1,   // how many the device has called for by itself in this batch; see relay.cl
    RESUMED_AT = 2, // the step at which it called for the last, or 0
    GROUPS_HANDED_OVER = 3,
    TICKETS_TAKEN = 32, // see chain.h
    TICKETS_BACK = 64,
    FAST_MOVER_COUNTS = 96, // one for each step of a batch, and the next
    FAST_MOVERS = 640       // the slots of the latest step's; see halt_if_stale
};
#define MOST_FAST_MOVERS(count) ((count) / 32 + 8)

// The first parameters of each kernel of a rebuild, which does nothing unless so many are due. With 0 it always runs.
#define REBUILD_PARAMETERS uint rebuild, __global uint *latch
#define IS_REBUILD_DUE (rebuild == 0 || latch[REBUILDS] >= rebuild)

// The faults that the watch finds in a particle. Each is a place in `fault_counts`, and a bit of faults_of().
enum { NON_FINITE, TOO_FAST, ESCAPED, FAULT_KINDS };

// Words of the report. The statistics of each step follow its header.
enum {
    REPORT_LATCH = 0,
    REPORT_REBUILDS = 1,
    REPORT_RESUMED_AT = 2,
    REPORT_FAULT_COUNTS = 3,
    REPORT_HEADER_WORDS = 32
};
