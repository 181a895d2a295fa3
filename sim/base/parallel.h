#pragma once

#include <algorithm>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace nanscope {

/// Calls `work(k)` for each k below `count`, on all of the host's cores, and waits. An exception is passed on.
template <class Work>
void for_each_in_parallel(std::size_t count, const Work& work) {
    const std::size_t threads = std::min<std::size_t>(count, std::max(1U, std::thread::hardware_concurrency()));
    std::vector<std::future<void>> shares;
    shares.reserve(threads);
    for (std::size_t first = 0; first < threads; ++first)
        shares.push_back(std::async(std::launch::async, [&work, first, count, threads] {
            for (std::size_t k = first; k < count; k += threads)
                work(k);
        }));
    for (std::future<void>& share : shares)
        share.get();
}

} // namespace nanscope
