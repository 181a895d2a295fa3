#pragma once

#include "sim/engine/neighbours/neighbour_list.h"

namespace nanscope {

/// The shear in every contact between grains, laid out as kernels/neighbours/contacts.h describes.
class ContactMemory {
public:
    explicit ContactMemory(const State& state);

    /// Moves every memory to its place in a list that has just been rebuilt.
    void follow(const NeighbourList& neighbours, const Buffer& slot_of);
    DeviceArray copy() const;
    /// Takes up such a copy, which stays as it is. A call of follow() must come next.
    void restore(const DeviceArray& stored);

    const Buffer& contacts() const { return contacts_; }

private:
    cl_uint row_length() const;

    const State& state_;
    Program program_;
    Kernel carry_;
    Buffer contacts_, spare_, old_slot_of_;
    bool is_borrowed_ = false;
};

} // namespace nanscope
