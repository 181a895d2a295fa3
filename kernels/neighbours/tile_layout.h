// Tiles: the pieces into which a large system is cut, so that a work-group can read all neighbours from local memory.
//
// A *bundle* is up to TILE_ROWS × TILE_ROWS adjacent rows of cells, and a *tile* is a length of it along x, with as
// many particles as a work-group takes. Its *surroundings* reach one cell further on every side. Sorting leaves each of
// their rows as one run of slots, or two where it wraps around. Local memory holds those runs one after another, in
// whole *octets* of eight slots, so that a slot keeps its remainder modulo 8. A *place* is an index into that memory.
#pragma once

enum { MOST_TILE_ROWS = 3, MOST_OWN_RUNS = 9, MOST_TILE_RUNS = 50 };
// What NVIDIA's OpenCL gives a work-group, less a little that the driver keeps.
enum { TILE_BYTES = 48640, MOST_TILE_OCTETS = TILE_BYTES / 128 };
// A bundle's cells along x must fit in local memory while it is cut.
enum { MOST_BUNDLE_CELLS = 2047 };
#define NO_OCTET (~0u)
#define CANNOT_BE_CUT (~0u)

// NOLINTBEGIN(modernize-avoid-c-arrays): kernels read this too
typedef struct {
    real4 centre;
    // Its own particles, in a run for each row: work-item t has the slot t + own_shift[r], for the first r with
    // t < own_end[r].
    uint own_end[MOST_OWN_RUNS], own_shift[MOST_OWN_RUNS];
    uint wrapped_cells;             // the cells along x below this are in the first of their row's two runs
    uint run_shift[MOST_TILE_RUNS]; // from a slot of each run to its place
    // Slots over 8, or NO_OCTET. That is the first, whose places are far from everything, and pad the list.
    uint octets[MOST_TILE_OCTETS];
} Tile;
// NOLINTEND(modernize-avoid-c-arrays)
