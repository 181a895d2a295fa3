// How the cells lie in the bundles of tile_layout.h.
#pragma once
#include "cells.h"

// After the types that it needs.
#include "tile_layout.h"

typedef struct {
    int2 first, rows; // along y and z
} Bundle;

INLINE int bundles_along(int cells) {
    return (cells + TILE_ROWS - 1) / TILE_ROWS;
}

INLINE Bundle bundle_numbered(int number, int4 cells) {
    const int2 first = (int2)(number % bundles_along(cells.y), number / bundles_along(cells.y)) * TILE_ROWS;
    const Bundle bundle = {first, min(cells.yz - first, (int2)(TILE_ROWS))};
    return bundle;
}

// The starts of the cells in a row. `at` counts from the bundle's first row, and may be one beyond it.
INLINE __global const uint* row_of(Bundle bundle, int2 at, int4 cells, __global const uint* cell_start) {
    const int2 row = (bundle.first + at + cells.yz) % cells.yz;
    return cell_start + (row.y * cells.y + row.x) * cells.x;
}

// The cells along x around those from `first` up to `end`.
INLINE Span span_of_tile(int first, int end, int4 cells) {
    const int from = first < cells.w ? first - cells.w + cells.x : first - cells.w;
    const int to = from + end - first + 2 * cells.w;
    const Span span = {max(to - cells.x, 0), from, min(to, cells.x)};
    return span;
}

// The numbers of the runs of a tile's own particles, and of its surroundings.
#define OWN_RUN(at) ((at).y * MOST_TILE_ROWS + (at).x)
#define TILE_RUN(at, part) ((((at).y + 1) * (MOST_TILE_ROWS + 2) + (at).x + 1) * 2 + (part))
