// Moves the grains' memories to their places in a new neighbour list, and to and from a checkpoint. There the rows lie
// one after another, in the order of the indices.
#include "contacts.h"

// `old_slot_of` is not read where the old contacts are a checkpoint's.
GROUP_KERNEL void carry_contacts(uint count, __global const uint* index, __global const uint* slot_of,
                                 uint is_from_checkpoint, __global const uint* old_slot_of, uint old_length,
                                 __global const Contact* old_contacts, __global Contact* contacts,
                                 LIST_PARAMETERS(const)) {
    const uint i = get_global_id(0);
    if (i >= count)
        return;
    __global const Contact* old_row =
        old_contacts +
        (is_from_checkpoint ? (size_t)index[i] * old_length : old_slot_of[index[i]] * ROW_STRIDE(old_length));
    const size_t old_stride = is_from_checkpoint ? 1 : CONTACT_STRIDE;
    __global Contact* row = CONTACTS_OF(i);
    const Contact none = {0, 0, 0, 0};
    for (uint k = 0; k < CONTACTS_IN_A_ROW; ++k)
        row[k * CONTACT_STRIDE] = none;
    for (uint old = 0; old < old_length; ++old) {
        const Contact contact = old_row[old * old_stride];
        if (contact.partner == 0 || contact.partner > count)
            continue;
        if (old < FIXED_CONTACTS) {
            row[old * CONTACT_STRIDE] = contact;
            continue;
        }
        const uint wanted = slot_of[contact.partner - 1];
        for (uint k = 0; k < PACK_LENGTH * pack_count[i]; ++k)
            if (neighbour_at(PACKS_OF(i), PACK_STRIDE, i, k) == wanted)
                row[(FIXED_CONTACTS + k) * CONTACT_STRIDE] = contact;
    }
}

GROUP_KERNEL void contacts_by_index(uint count, __global const uint* index, uint length,
                                    __global const Contact* contacts, __global Contact* rows) {
    const uint i = get_global_id(0);
    for (uint k = 0; i < count && k < length; ++k)
        rows[(size_t)index[i] * length + k] = contacts[i * ROW_STRIDE(length) + k * CONTACT_STRIDE];
}
