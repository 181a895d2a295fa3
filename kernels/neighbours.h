// The form of the neighbour list. A particle's neighbours are slots, in packs of eight; it pads the last pack with its
// own slot.
#pragma once
#include "world.h"

#if NS_CPU
// A core walks through one particle's packs.
#define PACK_AT(slot, pack, count, capacity) ((size_t)(slot) * (capacity) + (pack))
#else
// Neighbouring work-items read neighbouring packs.
#define PACK_AT(slot, pack, count, capacity) ((size_t)(pack) * (count) + (slot))
#endif

// Written by sim/engine/neighbour_list.cpp, in this order.
typedef struct {
    real4 cells_per_length;
    real4 last_cell; // coordinates are clamped to this, and to its negative
    real cutoff;
    real reach;  // the cutoff and the skin
    real leeway; // how far a particle may move before the list is stale
    real skin;
} Search;
