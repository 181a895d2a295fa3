// Lets one kernel serve a plain list and a tiled one, for which a work-group takes a tile.
#pragma once

#if NS_TILED
#include "tile_pairs.h"

// They follow LIST_PARAMETERS.
#define TILE_PARAMETERS , __global const Tile* restrict tiles
#define OWN_TILE (tiles + get_group_id(0))
#define OWN_SLOT slot_in_tile(OWN_TILE, get_local_id(0), count)

// Declares `memory` for the tile, and `scratch` for the group's statistics. There is no room for both, so the
// statistics take the tile's place, after LEAVE_TILE.
#define GROUP_MEMORY                                                                                                   \
    __local TileWord memory[TILE_FIELDS * TILE_WORDS] __attribute__((aligned(sizeof(Statistics))));                    \
    __local Statistics* scratch = (__local Statistics*)memory
#define LEAVE_TILE barrier(CLK_LOCAL_MEM_FENCE)
#else
#define TILE_PARAMETERS
#define OWN_SLOT ((uint)get_global_id(0))
#define GROUP_MEMORY __local Statistics scratch[SCRATCH_LENGTH]
#define LEAVE_TILE (void)0
#endif
