// The checks that sim/user/rewriter weaves into a user's kernel. A failed check notes its site in private memory and
// sends the access somewhere harmless; the work-item reports as it leaves. sim/user/runtime/guard_log.cpp reads the
// reports.
#include "guard_layout.h"

#define NSG_POLL_INTERVAL 1024
// A round of a loop with a barrier is the whole group's work, and counts this much.
#define NSG_GROUP_ROUND 64

#ifdef NSG_KEEPS_CALLS
#define NSG_INLINE static __attribute__((noinline))
#else
#define NSG_INLINE static inline __attribute__((always_inline))
#endif

typedef struct {
    ulong lo, bytes;
    uint region;
} nsg_range;

NSG_INLINE nsg_range nsg_range_of(ulong lo, ulong bytes, uint region) {
    const nsg_range range = {lo, bytes, region};
    return range;
}
#define NSG_UNKNOWN nsg_range_of(0, ~0UL, 0)

// PoCL 3.1 to 6.0 can take a value that is carried round a loop with a barrier for the same in all work-items of a
// group, and keep only the last one's. A fault of any other would be lost. It does give each a volatile variable of its
// own.
#ifdef NSG_CPU_WITH_BARRIERS
#define NSG_PER_WORK_ITEM volatile
#else
#define NSG_PER_WORK_ITEM
#endif

typedef struct {
    volatile __global uint* log;
    const nsg_range* buffers; // the kernel's global ones, then NSG_UNKNOWN
    uint launch;
    NSG_PER_WORK_ITEM uint culprit; // of the first fault, or 0
    NSG_PER_WORK_ITEM long offset;
    long budget, fuel, group_fuel;
    int until_poll;
    bool blame_is_settled;
    struct nst_state* trace;      // only with kernels/instrument/trace.h
    NSG_PER_WORK_ITEM uint index; // in place of `offset`, where the culprit has a bit of NSG_BY_INDEX
} nsg_state;

// As for halted_before in world.h.
#ifdef NS_ATOMIC_READS
#define NSG_FIRST_BAD_LAUNCH atomic_or(nsg_log + NSG_FIRST_LAUNCH, 0)
#else
#define NSG_FIRST_BAD_LAUNCH ((__global const uint*)nsg_log)[NSG_FIRST_LAUNCH]
#endif

#define NSG_KERNEL_PARAMETERS                                                                                          \
    volatile __global uint *nsg_log, __global const uint *nsg_latch, uint nsg_phase, uint nsg_launch, long nsg_budget

// Neither word takes a value below this launch's while it runs, so all work-items decide alike, and a cached copy
// will do.
#define NSG_ENTER                                                                                                      \
    if ((*nsg_latch < nsg_phase) | (NSG_FIRST_BAD_LAUNCH < nsg_launch))                                                \
        return;                                                                                                        \
    nsg_state nsg_own = {nsg_log,    nsg_buffers, nsg_launch,        0,    0, nsg_budget,                              \
                         nsg_budget, nsg_budget,  NSG_POLL_INTERVAL, false};                                           \
    nsg_state* const nsg = &nsg_own;

#define NSG_ENTER_AS_GROUP                                                                                             \
    __local int nsg_late;                                                                                              \
    if (get_local_id(0) + get_local_id(1) + get_local_id(2) == 0)                                                      \
        nsg_late = nsg_log[NSG_LOWEST_STUCK] < nsg_item();                                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                                      \
    nsg->group_fuel = nsg_late ? 0 : nsg_budget;                                                                       \
    nsg->culprit = nsg_late ? NSG_GAVE_WAY : 0;

NSG_INLINE uint nsg_item(void) {
    return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
}

NSG_INLINE void nsg_leave(nsg_state* g) {
    if (g->culprit == 0 || g->culprit == NSG_GAVE_WAY)
        return;
    const uint item = nsg_item();
    atomic_min(g->log + NSG_FIRST_LAUNCH, g->launch);
    if ((g->culprit & NSG_ENDLESS) != NSG_ENDLESS)
        atomic_or(g->log + NSG_ITEM_BITS + item / 32, 1u << item % 32);
    // Only a new lowest work-item writes, so the lowest of all is among the last to do so.
    if (atomic_min(g->log + NSG_LOWEST_ITEM, item) > item) {
        volatile __global uint* report =
            g->log + NSG_REPORTS + NSG_REPORT_WORDS * (atomic_inc(g->log + NSG_REPORT_COUNT) % NSG_MOST_REPORTS);
        report[NSG_REPORT_ITEM] = item;
        report[NSG_REPORT_CULPRIT] = g->culprit;
        const long offset = g->culprit & NSG_BY_INT    ? (long)(int)g->index
                            : g->culprit & NSG_BY_UINT ? (long)g->index
                                                       : g->offset;
        report[NSG_REPORT_OFFSET] = (uint)offset;
        report[NSG_REPORT_OFFSET + 1] = (uint)(offset >> 32);
    }
}

// Without a branch, which would cut the user's arithmetic into pieces that contract differently.
NSG_INLINE void nsg_note(nsg_state* g, bool good, uint culprit, long offset) {
    const bool first = !good & (g->culprit == 0);
    g->offset = first ? offset : g->offset;
    g->culprit = first ? culprit : g->culprit;
}

// printf leaves its arguments in the log, and the host formats them, so that a replay need not print again. These pass
// on the word to be written next, which is 0 where there is no room.
NSG_INLINE uint nsg_print(nsg_state* g, uint call, uint words) {
    // Looking first keeps the count from wrapping around.
    const uint used =
        g->log[NSG_PRINT_USED] < NSG_PRINT_ROOM ? atomic_add(g->log + NSG_PRINT_USED, words) : NSG_PRINT_ROOM;
    if (g->log[NSG_PRINT_START] == 0 || used > NSG_PRINT_ROOM - words) {
        atomic_inc(g->log + NSG_PRINT_LOST);
        return 0;
    }
    const uint at = g->log[NSG_PRINT_START] + used;
    g->log[at + NSG_PRINT_CALL] = call;
    g->log[at + NSG_PRINT_LAUNCH] = g->launch;
    g->log[at + NSG_PRINT_ITEM] = nsg_item();
    return at + NSG_PRINT_HEADER;
}

#define NSG_PRINTER(type)                                                                                              \
    NSG_INLINE uint nsg_print_##type(nsg_state* g, uint at, type value) {                                              \
        union {                                                                                                        \
            type whole;                                                                                                \
            uint words[(sizeof(type) + 3) / 4];                                                                        \
        } parts;                                                                                                       \
        parts.whole = value;                                                                                           \
        for (uint word = 0; at != 0 && word < sizeof(parts) / 4; ++word)                                               \
            g->log[at++] = parts.words[word];                                                                          \
        return at;                                                                                                     \
    }

NSG_INLINE long nsg_index(nsg_state* g, uint site, long index, long length, uint region) {
    const bool good = (ulong)index < (ulong)length;
    nsg_note(g, good, NSG_CULPRIT(site, region), index);
    return good ? index : 0;
}

// The bytes to add to `base`: those asked for, or else those that lead to the start of the range.
NSG_INLINE long nsg_shift(nsg_state* g, uint site, ulong base, long shift, ulong bytes, nsg_range range) {
    const ulong offset = base - range.lo + shift;
    const bool good = (bytes <= range.bytes) & (offset <= range.bytes - bytes);
    nsg_note(g, good, NSG_CULPRIT(site, range.region), offset);
    return good ? shift : range.lo - base;
}

// The buffer that an untraced pointer points into, or else the one that it reaches.
NSG_INLINE nsg_range nsg_find(nsg_state* g, ulong base, long shift) {
    nsg_range found = nsg_range_of((ulong)(g->log + NSG_HARMLESS), 0, 0);
    for (const nsg_range* buffer = g->buffers; buffer->region != 0; ++buffer) {
        if (base + shift - buffer->lo < buffer->bytes)
            return *buffer;
        if (base - buffer->lo <= buffer->bytes)
            found = *buffer;
    }
    return found;
}

// Long functions. A CPU's compiler takes time with the square of the checks that are inlined into a function, and with
// the square of a stretch without a branch. So from a few hundred on they are calls, with a branch now and then.
#ifdef NSG_CPU
#define NSG_CALLED static __attribute__((noinline))
#define NSG_BEGIN_BLOCK                                                                                                \
    {                                                                                                                  \
        volatile int nsg_never = 0;                                                                                    \
        if (nsg_never)                                                                                                 \
            nsg_never = 0;                                                                                             \
    }
#else
#define NSG_CALLED NSG_INLINE
#define NSG_BEGIN_BLOCK
#endif

#define NSG_CHECKED_POINTER(name, space, is_global)                                                                    \
    NSG_INLINE space char* name(nsg_state* g, uint site, const volatile space void* base, long index, long size,       \
                                long count, nsg_range range) {                                                         \
        if (is_global && range.region == 0)                                                                            \
            range = nsg_find(g, (ulong)base, index * size);                                                            \
        return (space char*)base + nsg_shift(g, site, (ulong)base, index * size, count * size, range);                 \
    }                                                                                                                  \
    NSG_CALLED space char* name##_by_call(nsg_state* g, uint site, const volatile space void* base, long index,        \
                                          long size, long count, nsg_range range) {                                    \
        return name(g, site, base, index, size, count, range);                                                         \
    }
NSG_CHECKED_POINTER(nsg_global, __global, true)
NSG_CHECKED_POINTER(nsg_constant, __constant, false)
NSG_CHECKED_POINTER(nsg_local, __local, false)
NSG_CHECKED_POINTER(nsg_private, , false)

// The usual case: a kernel's own buffer, with an index of 32 bits. All stays in 32 bits, which on a GPU takes half the
// instructions of the check above. `kind` is NSG_BY_INT or NSG_BY_UINT. Returns an index that is safe to use.
NSG_INLINE uint nsg_element(nsg_state* g, uint site, uint index, uint kind, ulong size, nsg_range range) {
    const ulong length = min(range.bytes / size, kind == NSG_BY_INT ? 1UL << 31 : 1UL << 32);
    const bool good = kind == NSG_BY_INT ? index < (uint)length : index < length, is_first = g->culprit == 0;
    g->index = is_first ? index : g->index;
    g->culprit = is_first ? (good ? 0 : NSG_CULPRIT(site, range.region) | kind) : g->culprit;
    // A read then need not wait for the test, and takes fewer registers than after a choice.
    return min(index, (uint)(length - (length > 0)));
}

// This work-item's share of an async_work_group_copy.
#define NSG_GROUP_COPY(name, to_space, from_space)                                                                     \
    NSG_INLINE void name(nsg_state* g, to_space void* to, long to_stride, const from_space void* from,                 \
                         long from_stride, long count, long size) {                                                    \
        const long member =                                                                                            \
            (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);             \
        const long members = get_local_size(0) * get_local_size(1) * get_local_size(2);                                \
        for (long i = member; i < count && g->culprit == 0; i += members)                                              \
            for (long byte = 0; byte < size; ++byte)                                                                   \
                ((to_space char*)to)[i * to_stride * size + byte] =                                                    \
                    ((const from_space char*)from)[i * from_stride * size + byte];                                     \
    }

NSG_GROUP_COPY(nsg_copy_to_local, __local, __global)
NSG_GROUP_COPY(nsg_copy_to_global, __global, __local)

// Once the fuel is gone every loop ends, from the inside out. The blame goes to the first that has burnt half of the
// budget since it was entered, as the innermost may be innocent.
NSG_INLINE void nsg_blame(nsg_state* g, uint site, long burnt) {
    if (g->culprit == 0)
        atomic_min(g->log + NSG_LOWEST_STUCK, nsg_item());
    else if (g->culprit == NSG_GAVE_WAY || (g->culprit & NSG_ENDLESS) != NSG_ENDLESS || g->blame_is_settled)
        return;
    g->culprit = NSG_CULPRIT(site, NSG_ENDLESS);
    g->blame_is_settled = burnt >= g->budget / 2;
}

// Whether a loop may go round again.
NSG_INLINE bool nsg_tick(nsg_state* g, uint site, long fuel_at_entry) {
    if (--g->until_poll > 0)
        return true;
    g->until_poll = 0;
    if (g->culprit == 0) {
        g->fuel -= NSG_POLL_INTERVAL;
        if (g->log[NSG_LOWEST_STUCK] < nsg_item()) {
            g->culprit = NSG_GAVE_WAY;
        } else if (g->fuel >= 0) {
            g->until_poll = NSG_POLL_INTERVAL;
            return true;
        }
    }
    nsg_blame(g, site, fuel_at_entry - g->fuel);
    return false;
}

NSG_INLINE bool nsg_group_tick(nsg_state* g, uint site, long fuel_at_entry) {
    g->group_fuel -= NSG_GROUP_ROUND;
    if (g->group_fuel >= 0)
        return true;
    nsg_blame(g, site, fuel_at_entry - g->group_fuel);
    return false;
}

// A counted loop's last counter value; -1 where it has none, or might wrap around.
NSG_INLINE long nsg_last_of(long first, long end, long stride) {
    if (first < 0 || end <= first || end > 1 << 30 || stride < 1 || stride > 1 << 29)
        return -1;
    return first + (uint)(end - 1 - first) / (uint)stride * (uint)stride;
}

// Pays for a whole counted loop, if the fuel allows. The next poll comes that much sooner.
NSG_INLINE bool nsg_prepay(nsg_state* g, long first, long last, long stride) {
    const int rounds = (uint)(last - first) / (uint)stride + 1;
    if (rounds > g->fuel || g->until_poll <= 0)
        return false;
    const int from_interval = min(rounds, g->until_poll - 1);
    g->until_poll -= from_interval;
    g->fuel -= rounds - from_interval;
    return true;
}

NSG_INLINE bool nsg_both_below(ulong length, ulong first, ulong last) {
    return first < length && last < length;
}

NSG_INLINE bool nsg_both_within(nsg_range range, ulong base, ulong size, ulong first, ulong last) {
    const ulong start = base - range.lo;
    return range.region != 0 && start <= range.bytes &&
           nsg_both_below(min((range.bytes - start) / size, 0x7fffffffUL), first, last);
}
