#include "sim/engine/link_source.h"

#include <fmt/core.h>

namespace nanscope {
namespace {

std::string state_variable(const FieldSlot& slot) {
    switch (slot.quantity) {
    case Quantity::Mass: return "v.w";
    case Quantity::Radius: return "p.w";
    default: return {"pvf"[static_cast<int>(slot.quantity)], '.', "xyz"[slot.component]};
    }
}

std::string non_finite_test(const ValueType& type) {
    std::string test = "false";
    for (const Member& member : type.members)
        if (member.scalar.is_floating())
            test += fmt::format(" || any_non_finite(element + {}, {}, {})", member.offset, member.scalar.size,
                                member.count);
    return test;
}

} // namespace

std::string link_definitions(const Plan& plan) {
    std::string buffers, write_state, write_copies, read_state, keep, watch;
    for (std::size_t i = 0; i < plan.storages.size(); ++i) {
        const Storage& storage = plan.storages[i];
        buffers += fmt::format(", __global uchar* buffer{0}, __global uchar* spare{0}, ulong bytes{0}", i);
        for (const FieldSlot& slot : storage.fields) {
            const std::string place = fmt::format(
                "AT({}, buffer{}, {}, {})", slot.scalar.size == 8 ? "double" : "float", i, storage.stride, slot.offset);
            (storage.is_copy ? write_copies : write_state) += fmt::format("{} = {}; ", place, state_variable(slot));
            if (!storage.is_copy)
                read_state += fmt::format("{} = {}; ", state_variable(slot), place);
        }
        if (storage.written)
            keep += fmt::format("keep(buffer{0}, spare{0}, bytes{0}); ", i);
        if (!plan.holds_state())
            watch += fmt::format("WATCH_BUFFER(buffer{0}, bytes{0}, {1}, {2}) ", i, storage.type.size,
                                 non_finite_test(storage.type));
    }
    return fmt::format(
        "#define NS_BUFFERS {}\n#define NS_WRITE_STATE {}\n#define NS_WRITE_COPIES {}\n#define NS_READ_STATE {}\n"
        "#define NS_KEEP_BUFFERS {}\n#define NS_WATCH_BUFFERS {}\n",
        buffers, write_state, write_copies, read_state, keep, watch);
}

} // namespace nanscope
