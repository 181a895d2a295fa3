// Cuts sorted particles into the tiles of tile_layout.h. The cuts depend on the cells' populations alone.
#include "tiles.h"

// For each x, sums over a bundle's rows of where the cell at x starts: in slots for its own rows, and in octets,
// rounded down and up, for its surroundings.
typedef struct {
    uint slots, octets_down, octets_up;
} Starts;

INLINE bool fits_a_tile(int first, int end, int4 cells, __local const Starts* starts) {
    const Span xs = span_of_tile(first, end, cells);
    const uint octets = starts[xs.end].octets_up - starts[xs.first].octets_down +
                        (xs.wrapped > 0 ? starts[xs.wrapped].octets_up - starts[0].octets_down : 0);
    return starts[end].slots - starts[first].slots <= TILE_ITEMS && octets < TILE_OCTETS;
}

// A work-group for each bundle. It makes each tile as long as will fit, and leaves out those without particles.
GROUP_KERNEL void cut_bundles(int4 cells, __global const uint* restrict cell_start, __global ushort2* cuts,
                              __global uint* tile_counts) {
    __local Starts starts[MOST_BUNDLE_CELLS + 1];
    __local ushort2 next_cut[MOST_BUNDLE_CELLS];
    const Bundle bundle = bundle_numbered(get_group_id(0), cells);
    for (int x = get_local_id(0); x <= cells.x; x += NS_GROUP_SIZE) {
        Starts sum = {0, 0, 0};
#pragma unroll
        for (int z = -1; z <= TILE_ROWS; ++z)
#pragma unroll
            for (int y = -1; y <= TILE_ROWS; ++y) {
                const bool is_around = y <= bundle.rows.x && z <= bundle.rows.y;
                const uint start = is_around ? row_of(bundle, (int2)(y, z), cells, cell_start)[x] : 0;
                sum.slots += y >= 0 && y < bundle.rows.x && z >= 0 && z < bundle.rows.y ? start : 0;
                sum.octets_down += start / 8;
                sum.octets_up += (start + 7) / 8;
            }
        starts[x] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    // With a reach to spare, the image of each particle that is nearest to the tile's centre stays the right one for
    // as long as the list lasts.
    const int longest = cells.x - 3 * cells.w;
    // The tile that would follow a cut at each x. Bisection finds its ends, as an empty stretch may be very long.
    for (int x = get_local_id(0); x < cells.x; x += NS_GROUP_SIZE) {
        int first = x;
        for (int stride = (MOST_BUNDLE_CELLS + 1) / 2; stride > 0; stride /= 2)
            if (first + stride <= cells.x && starts[first + stride].slots == starts[x].slots)
                first += stride;
        int end = first;
        for (int stride = (MOST_BUNDLE_CELLS + 1) / 2; stride > 0; stride /= 2)
            if (end + stride <= min(cells.x, first + longest) && fits_a_tile(first, end + stride, cells, starts))
                end += stride;
        next_cut[x] = (ushort2)((ushort)first, (ushort)end);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        uint made = 0;
        for (int x = 0; x < cells.x && next_cut[x].x < cells.x; x = next_cut[x].y) {
            if (next_cut[x].y == next_cut[x].x) {
                made = CANNOT_BE_CUT;
                break;
            }
            cuts[get_group_id(0) * cells.x + made++] = next_cut[x];
        }
        tile_counts[get_group_id(0)] = made;
    }
}

// `most_tiles` work-groups for each bundle. `tile_of` gets the number of the tile at each x of each bundle.
GROUP_KERNEL void describe_tiles(uint most_tiles, int4 cells, __constant World* world, __constant Search* search,
                                 __global const uint* restrict cell_start, __global const ushort2* restrict cuts,
                                 __global const uint* restrict tile_counts, __global uint* tile_of,
                                 __global Tile* tiles) {
    __local uint tile_number, run_octets[MOST_TILE_RUNS], own_lengths[MOST_OWN_RUNS];
    const uint lane = get_local_id(0), number = get_group_id(0) / most_tiles, rank = get_group_id(0) % most_tiles;
    if (rank >= tile_counts[number])
        return;
    const Bundle bundle = bundle_numbered(number, cells);
    const int2 cut = convert_int2(cuts[number * cells.x + rank]);
    const Span xs = span_of_tile(cut.x, cut.y, cells);

    // A work-item for each run of the surroundings, and the first few also take one of the tile's own.
    const int2 around = (int2)(lane / 2 % (MOST_TILE_ROWS + 2), lane / 2 / (MOST_TILE_ROWS + 2)) - 1;
    const int2 own = (int2)(lane % MOST_TILE_ROWS, lane / MOST_TILE_ROWS);
    uint first_octet = 0, octets = 0, first_slot = 0, slots = 0;
    if (around.x <= bundle.rows.x && around.y <= bundle.rows.y && (lane % 2 == 1 || xs.wrapped > 0)) {
        __global const uint* row = row_of(bundle, around, cells, cell_start);
        first_octet = row[lane % 2 ? xs.first : 0] / 8;
        octets = (row[lane % 2 ? xs.end : xs.wrapped] + 7) / 8 - first_octet;
    }
    if (own.x < bundle.rows.x && own.y < bundle.rows.y) {
        __global const uint* row = row_of(bundle, own, cells, cell_start);
        first_slot = row[cut.x];
        slots = row[cut.y] - first_slot;
    }
    if (lane < MOST_TILE_RUNS)
        run_octets[lane] = octets;
    if (lane < MOST_OWN_RUNS)
        own_lengths[lane] = slots;
    if (lane == 0)
        tile_number = rank;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint earlier_tiles = 0;
    for (uint other = lane; other < number; other += NS_GROUP_SIZE)
        earlier_tiles += tile_counts[other];
    atomic_add(&tile_number, earlier_tiles);
    barrier(CLK_LOCAL_MEM_FENCE);

    __global Tile* tile = tiles + tile_number;
    uint octets_before = 1, all_octets = 1, items_before = 0;
    for (uint run = 0; run < MOST_TILE_RUNS; ++run) {
        octets_before += run < lane ? run_octets[run] : 0;
        all_octets += run_octets[run];
    }
    for (uint k = 0; k < octets; ++k)
        tile->octets[octets_before + k] = first_octet + k;
    for (uint unused = all_octets + lane; unused < TILE_OCTETS; unused += NS_GROUP_SIZE)
        tile->octets[unused] = NO_OCTET;
    if (lane < MOST_TILE_RUNS)
        tile->run_shift[lane] = 8 * (octets_before - first_octet);
    if (lane < MOST_OWN_RUNS) {
        for (uint run = 0; run < lane; ++run)
            items_before += own_lengths[run];
        tile->own_end[lane] = items_before + slots;
        tile->own_shift[lane] = first_slot - items_before;
    }
    for (int x = cut.x + lane; x < cut.y; x += NS_GROUP_SIZE)
        tile_of[number * cells.x + x] = tile_number;
    if (lane == 0) {
        const int2 twice = 2 * bundle.first + bundle.rows;
        const real3 middle = (real3)((real)(cut.x + cut.y), (real)twice.x, (real)twice.y) / 2;
        tile->centre = (real4)(world->lo.xyz + middle / search->cells_per_length.xyz, 0);
        tile->wrapped_cells = xs.wrapped;
        tile->octets[0] = NO_OCTET;
    }
}
