// Lists the neighbours of particles that sorting.cl has sorted.
#include "rough_anchors.h"

#if NS_TILED
#include "tile_pack_writing.h"
#define TILE_PARAMETERS , __global const uint *restrict tile_of, __global const Tile *restrict tiles
#define WRITE_WAITING() write_tile_packs(seat.item, waiting, found, packs, capacity, PACK_STRIDE, list)
#else
#include "pack_writing.h"
#define TILE_PARAMETERS
#define WRITE_WAITING() write_packs(i, waiting, found, packs, capacity, PACK_STRIDE, list)
#endif

// A CPU writes a stretch's neighbours at once, and counts them in `found`. A GPU counts the stretches that wait.
#if NS_CPU
#define TAKE_STRETCH(first_slot, bits)                                                                                 \
    {                                                                                                                  \
        const Stretch stretch = {first_slot, bits};                                                                    \
        found = write_slots(stretch, found, PACK_LENGTH * capacity, (__global uint*)list);                             \
    }
#else
#define TAKE_STRETCH(first_slot, bits)                                                                                 \
    {                                                                                                                  \
        const Stretch stretch = {first_slot, bits};                                                                    \
        if (stretch.hits && found == MOST_STRETCHES) {                                                                 \
            packs = WRITE_WAITING();                                                                                   \
            found = 0;                                                                                                 \
        }                                                                                                              \
        if (stretch.hits) {                                                                                            \
            FIRST_OF(waiting, found) = stretch.first;                                                                  \
            HITS_OF(waiting, found++) = stretch.hits;                                                                  \
        }                                                                                                              \
    }
#endif

#if NS_GIANTS
#include "giants.h"

// Comes before list_neighbours. It notes the giants' slots, and clears their bits.
GROUP_KERNEL void find_giants(uint count, __constant Search* search, __global const uint* index,
                              __global const real* anchors, __global uint* giants) {
    const uint i = get_global_id(0);
    if (i < count && IS_GIANT(anchors[3 * ANCHOR_COLUMN(count) + i]))
        giants[GIANT_SLOT(giant_numbered(index[i], giants))] = i;
    for (size_t word = GIANT_BITS(0, count) + i; word < GIANT_BITS(NS_GIANTS, count); word += get_global_size(0))
        giants[word] = 0;
}
#endif

// Whether the grid wraps around between a cell and the span's home. With three cells to a periodic axis this tells
// which image of a particle is near; NS_NARROW_BOX is 1 where there are fewer.
INLINE bool is_beyond(int cell, int home, Span span) {
    return !NS_NARROW_BOX && (cell < span.wrapped) != (home < span.wrapped);
}

// A particle with more packs than `capacity` halts the next step at its start; the host then grows the list.
GROUP_KERNEL void list_neighbours(REBUILD_PARAMETERS, uint count, int4 cells, __constant World* world,
                                  __global const uint* restrict cell_start,
                                  __global const uint4* restrict rough_anchors, __global uint* most_packs,
                                  LIST_PARAMETERS() TILE_PARAMETERS) {
#if !NS_CPU
    __local uint stretches[MOST_STRETCHES * WAITING_WORDS];
    __local uint* waiting = stretches + get_local_id(0);
#endif
    const uint i = get_global_id(0);
    if (i >= count || !IS_REBUILD_DUE)
        return;
    const real4 p = (real4)(anchor_of(i, count, anchors), NS_BY_CONTACT ? anchors[3 * ANCHOR_COLUMN(count) + i] : 0);
    const int3 home = cell_of(p.xyz, cells, world, search);
    const Span xs = span_around(home.x, cells.w, cells.x), ys = span_around(home.y, 1, cells.y),
               zs = span_around(home.z, 1, cells.z);
    // LOOK_AT prepares for one run of slots, and HITS_FROM tests a stretch of it.
#if NS_ROUGH
    const float3 inside = place_in_cell(p.xyz, cells, world, search);
    const bool has_neighbours = isfinite(inside.x);
    const RoughView wrapped_view = view_along_x(inside, home.x, 0, xs.wrapped, xs, cells, search),
                    main_view = view_along_x(inside, home.x, xs.first, xs.end, xs, cells, search);
#define LOOK_AT(cell)                                                                                                  \
    RoughView seen = part ? main_view : wrapped_view;                                                                  \
    seen.place.yz = (float2)(ROUGH_ACROSS(y, cell.y, ys), ROUGH_ACROSS(z, cell.z, zs))
#define HITS_FROM(first) roughly_within_reach(seen, first, search->rough_cell.w, rough_anchors)
#else
    const Faces faces = faces_of(p.xyz, world, search);
    const real3 image = p.xyz - (is_near_face(p.xyz, world, search) ? faces.shift : (real3)(0));
    const Reach reach = {search->reach, search->skin, search->usual_radius};
    const bool is_giant = NS_GIANTS && p.w > reach.usual_radius;
    const bool has_neighbours = is_between(p.xyz, (real3)(-MOST_REAL), (real3)(MOST_REAL)) && !is_giant;
#define LOOK_AT(cell)                                                                                                  \
    const real4 seen =                                                                                                 \
        (real4)(is_beyond(cell.x, home.x, xs) ? image.x : p.x, is_beyond(cell.y, home.y, ys) ? image.y : p.y,          \
                is_beyond(cell.z, home.z, zs) ? image.z : p.z, p.w)
#define HITS_FROM(first)                                                                                               \
    within_reach(seen, first, end, faces, reach, (__global const real8*)anchors, ANCHOR_COLUMN(count) / 8)
#endif
    const int layers = has_neighbours ? min(cells.z, 3) : 0;
    __global StoredPack* list = PACKS_OF(i);
#if NS_TILED
    const Seat seat = seat_of(i, home, cells, tile_of, tiles);
#endif
    uint found = 0, packs = 0;
    for (int z = 0; z < layers; ++z)
        for (int y = 0; y < min(cells.y, 3); ++y) {
            __global const uint* row = cell_start + (CELL_IN(zs, z) * cells.y + CELL_IN(ys, y)) * cells.x;
            // A row's cells are one run of slots, or two where it wraps around.
            for (int part = xs.wrapped > 0 ? 0 : 1; part < 2; ++part) {
                const uint start = row[part ? xs.first : 0], end = row[part ? xs.end : xs.wrapped];
                const int3 corner = (int3)(part ? xs.first : 0, CELL_IN(ys, y), CELL_IN(zs, z));
                LOOK_AT(corner);
#if NS_TILED
                const uint shift = shift_to_places(seat, corner, cells);
#else
                const uint shift = 0;
#endif
                for (uint first = start / 8 * 8; first < end; first += 32) {
                    uint hits = HITS_FROM(first);
                    hits &= first < start ? ~0u >> (start - first) : ~0u;
                    hits &= end - first < 32 ? ~(~0u >> (end - first)) : ~0u;
                    hits &= i - first < 32 ? ~(FIRST_BIT >> (i - first)) : ~0u;
                    TAKE_STRETCH(first + shift, hits)
                }
            }
        }
#if NS_GIANTS
    for (uint number = 0; number < NS_GIANTS; ++number) {
        const uint j = giants[GIANT_SLOT(number)];
        const real3 apart = p.xyz - anchor_of(j, count, anchors);
        const real most = p.w + anchors[3 * ANCHOR_COLUMN(count) + j] + reach.skin;
        if (j != i && squared(NEAREST_IMAGE(apart, world->period.xyz)) < most * most) {
            TAKE_STRETCH(j / 8 * 8, FIRST_BIT >> j % 8)
            if (!is_giant)
                atomic_or(giants + GIANT_BITS(number, count) + i / 32, 1u << i % 32);
        }
    }
#endif

#if NS_CPU
    packs = (found + PACK_LENGTH - 1) / PACK_LENGTH;
    for (; found % PACK_LENGTH && packs <= capacity; ++found)
        ((__global uint*)list)[found] = i;
#else
    packs = WRITE_WAITING();
#endif
    pack_count[i] = packs;
    if (packs > capacity) {
        atomic_max(most_packs, packs);
        halt_at(latch, MOVING(latch[RESUMED_AT]));
    }
}
