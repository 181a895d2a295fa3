// The sizes and structs of the neighbour list, which sim/engine/neighbours allocates and fills in.
#pragma once

typedef struct {
    real4 cells_per_length;
    real4 first_cell, last_cell; // coordinates are clamped to these
    real4 rough_cell;            // a cell in the unit of rough_anchors.h, and for w the square of the reach
    real cutoff;
    real reach;  // the cutoff and the skin
    real leeway; // how far a particle may move before the list is stale
    real skin;
    real usual_radius; // any larger grain is a giant; see giant_layout.h
} Search;

// A pack of neighbours as it is stored, and how many it holds. neighbours.h explains the two forms.
typedef uint8 CpuPack;
typedef uint4 GpuPack;
enum { CPU_PACK_LENGTH = 8, GPU_PACK_LENGTH = 7 };

// The anchors are the positions at the last rebuild, as columns of x, y, z and, for grains, radius. The search
// reads a little beyond their ends.
#define ANCHOR_COLUMN(count) (((size_t)(count) + 63) / 32 * 32)
