// What a grain remembers of its contacts. Each slot has a row of them: one for each axis's walls, one for the sphere,
// then one for each place in its neighbour list.
#pragma once
#include "contact_layout.h"
#include "neighbours.h"

// Aligned, so that it is read and written in one piece.
typedef struct __attribute__((aligned(sizeof(real4)))) {
    real x, y, z; // how far the surfaces have been sheared
    uint partner; // the other's index plus one; 1 for a wall; 0 where nothing touches
} Contact;

// How far it is from one row to the next, and from one contact of a row to the next. As in the list, a core walks along
// a row, and neighbouring work-items of a GPU read neighbouring contacts.
#define CONTACTS_IN_A_ROW (FIXED_CONTACTS + PACK_LENGTH * capacity)
#if NS_CPU
#define ROW_STRIDE(length) (size_t)(length)
#define CONTACT_STRIDE (size_t)1
#else
#define ROW_STRIDE(length) (size_t)1
#define CONTACT_STRIDE (size_t) count
#endif
#define CONTACTS_OF(slot) (contacts + (slot)*ROW_STRIDE(CONTACTS_IN_A_ROW))

real moment_of_inertia(real radius, real mass) {
    return 2 * mass * radius * radius / 5;
}
