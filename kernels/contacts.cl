// Moves the grains' memories to their places in a new neighbour list.
#include "contacts.h"

GROUP_KERNEL void carry_contacts(uint count, uint capacity, __global const uint8* list, __global const uint* pack_count,
                                 __global const uint* index, __global const uint* slot_of, uint old_length,
                                 __global const Contact* old_contacts, __global Contact* contacts) {
    const uint i = get_global_id(0);
    if (i >= count)
        return;
    const uint length = FIXED_CONTACTS + 8 * capacity;
    __global const Contact* old_row = old_contacts + (size_t)index[i] * old_length;
    __global Contact* row = contacts + (size_t)index[i] * length;
    const Contact none = {0, 0, 0, 0};
    for (uint k = 0; k < length; ++k)
        row[k] = none;
    for (uint old = 0; old < old_length; ++old) {
        const Contact contact = old_row[old];
        if (contact.partner == 0 || contact.partner > count)
            continue;
        if (old < FIXED_CONTACTS) {
            row[old] = contact;
            continue;
        }
        const uint wanted = slot_of[contact.partner - 1];
        for (uint k = 0; k < 8 * pack_count[i]; ++k)
            if (((__global const uint*)(list + PACK_AT(i, k / 8, count, capacity)))[k % 8] == wanted)
                row[FIXED_CONTACTS + k] = contact;
    }
}
