#pragma once

#include <cstddef>
#include <unordered_set>
#include <vector>

namespace nanscope {

/// The ids in a frame so far. It is asked about every row, so the usual small ids take a bit each.
class SeenIds {
public:
    bool contains(double id) const {
        return (is_index(id, bits_.size()) && bits_[static_cast<std::size_t>(id)]) ||
               (!others_.empty() && others_.contains(id));
    }

    void add(double id) {
        if (is_index(id, 4096 + 512 * ++count_)) {
            const auto index = static_cast<std::size_t>(id);
            if (index >= bits_.size())
                bits_.resize(2 * index + 64);
            bits_[index] = true;
        } else if (id >= 0) {
            others_.insert(id);
        }
    }

private:
    static bool is_index(double id, std::size_t end) { return id >= 0 && id < static_cast<double>(end); }

    std::vector<bool> bits_;
    std::unordered_set<double> others_;
    std::size_t count_ = 0;
};

} // namespace nanscope
