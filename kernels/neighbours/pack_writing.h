// Turns stretches into the packs of neighbours.h.
#pragma once
#include "stretches.h"

#if NS_CPU
// Returns how many neighbours there now are. What has no room is only counted.
INLINE uint write_slots(Stretch stretch, uint found, uint room, __global uint* slots) {
    const uint end = found + popcount(stretch.hits);
    for (uint at = end; stretch.hits && end <= room; stretch.hits &= stretch.hits - 1)
        slots[--at] = stretch.first + clz(stretch.hits & -stretch.hits);
    return end;
}
#else
// Up to MOST_STRETCHES of a particle wait in local memory. Writing them all in one loop keeps a group's work-items in
// step, although each has its neighbours in other rows.
//
// Returns how many packs there now are. What has no room is only counted.
INLINE uint write_packs(uint i, __local const uint* waiting, uint length, uint packs, uint capacity, uint stride,
                        __global StoredPack* list) {
    __local const uint* const end = waiting + length * WAITING_WORDS;
    Stretch now = {0, 0};
    // A cache serves eight work-items at once if their slots differ modulo 8. So each prefers another remainder.
    uint preferred = 0x80808080u >> (i + packs * PACK_LENGTH) % 8;
    while (now.hits || waiting < end) {
        uint base = 0, offsets[PACK_LENGTH];
#pragma unroll
        for (uint k = 0; k < PACK_LENGTH; ++k) {
            if (!now.hits && waiting < end) {
                now.first = FIRST_OF(waiting, 0);
                now.hits = HITS_OF(waiting, 0);
                waiting += WAITING_WORDS;
            }
            const uint skipped = clz(now.hits & preferred ? now.hits & preferred : now.hits);
            preferred = rotate(preferred, 31u);
            base = k == 0 ? now.first : base;
            const uint offset = now.first - base + skipped;
            const bool fits = k == 0 || (now.hits && offset <= 0xffff);
            offsets[k] = fits ? offset : offsets[0];
            now.hits ^= fits ? FIRST_BIT >> skipped : 0;
        }
        if (packs < capacity)
            list[(size_t)packs * stride] = (uint4)(base << 2 | offsets[0], offsets[1] | offsets[2] << 16,
                                                   offsets[3] | offsets[4] << 16, offsets[5] | offsets[6] << 16);
        ++packs;
    }
    return packs;
}
#endif
