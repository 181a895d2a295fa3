#include "sim/engine/neighbours/contact_memory.h"

#include <utility>

namespace nanscope {

ContactMemory::ContactMemory(const State& state)
    : state_(state), program_(state.queue().context(), state.source("contacts.cl")),
      carry_(program_.kernel("carry_contacts")), contacts_(state.none), spare_(state.none),
      old_slot_of_(state.per_particle("former slots", sizeof(cl_uint))) {
    state.queue().fill(old_slot_of_, 0);
}

cl_uint ContactMemory::row_length() const {
    return static_cast<cl_uint>(contacts_.bytes() / contact_type(state_.precision()).size / state_.count());
}

void ContactMemory::follow(const NeighbourList& neighbours, const Buffer& slot_of) {
    const std::size_t size = contact_type(state_.precision()).size;
    const std::size_t row_bytes = (fixed_contacts + neighbours.places()) * size;
    if (spare_.bytes() != row_bytes * state_.count())
        spare_ = state_.per_particle("contacts", row_bytes);
    NeighbourList::bind(&neighbours, state_, carry_,
                        carry_.set_from(0, state_.count(), state_.index, slot_of, cl_uint{is_borrowed_}, old_slot_of_,
                                        row_length(), contacts_, spare_));
    state_.launch(carry_);
    state_.queue().copy(slot_of, old_slot_of_, slot_of.bytes());
    std::swap(contacts_, spare_);
    if (std::exchange(is_borrowed_, false))
        spare_ = state_.none;
}

DeviceArray ContactMemory::copy() const {
    const Buffer rows(state_.queue().context(), "a checkpoint", contacts_.bytes());
    state_.launch(
        program_.kernel("contacts_by_index").with(state_.count(), state_.index, row_length(), contacts_, rows));
    return {"contacts", contact_type(state_.precision()), rows};
}

void ContactMemory::restore(const DeviceArray& stored) {
    if (!std::exchange(is_borrowed_, true))
        spare_ = contacts_;
    contacts_ = stored.buffer;
}

} // namespace nanscope
