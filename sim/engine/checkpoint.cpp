#include "sim/engine/checkpoint.h"

#include <algorithm>

namespace nanscope {

std::size_t Checkpoint::bytes() const {
    std::size_t sum = 0;
    for (const DeviceArray& array : arrays)
        sum += array.buffer.bytes();
    return sum;
}

const DeviceArray* Checkpoint::find(std::string_view name) const {
    const auto found = std::ranges::find(arrays, name, &DeviceArray::name);
    return found == arrays.end() ? nullptr : &*found;
}

DeviceArray copy_of(Queue& queue, const DeviceArray& array) {
    DeviceArray copy{array.name, array.type, Buffer(queue.context(), "a checkpoint", array.buffer.bytes())};
    queue.copy(array.buffer, copy.buffer, copy.buffer.bytes());
    return copy;
}

StoredState download(Queue& queue, const Checkpoint& checkpoint) {
    StoredState state{checkpoint.sample, checkpoint.clock, checkpoint.changes};
    for (const auto& [name, type, buffer] : checkpoint.arrays)
        state.arrays.push_back({name, type, queue.read<std::byte>(buffer, buffer.bytes())});
    return state;
}

Checkpoint upload(Queue& queue, const StoredState& state, Checkpoint like) {
    Checkpoint result{state.sample, state.clock, state.changes};
    // Without these two, the positions stand in.
    like.arrays.push_back(copy_of(queue, like.arrays[0]));
    like.arrays.back().name = "previous";
    for (DeviceArray& array : like.arrays) {
        const auto stored = std::ranges::find(state.arrays, array.name, &Array::name);
        const std::optional<Array> fitted = stored == state.arrays.end() ? std::nullopt : stored->converted(array.type);
        // Their rows are as long as the neighbour list's were.
        if (fitted && array.name == "contacts")
            array.buffer = Buffer(queue.context(), "a checkpoint", fitted->bytes.size());
        const bool fits = fitted && fitted->bytes.size() == array.buffer.bytes();
        if (fits)
            queue.write(array.buffer, fitted->bytes);
        if ((fits || (array.name != "anchor" && array.name != "previous")) && !result.find(array.name))
            result.arrays.push_back(std::move(array));
    }
    return result;
}

} // namespace nanscope
