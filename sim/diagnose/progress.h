#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace nanscope {

/// Thrown out of a diagnosis that the user has cancelled.
struct Cancelled : std::exception {
    const char* what() const noexcept override { return "interrupted"; }
};

/// How a long diagnosis keeps in touch. Both are called on its thread.
struct Progress {
    std::function<void(const std::string& stage, double fraction)> report = [](const std::string&, double) {};
    std::function<bool()> is_cancelled = [] { return false; };

    void check() const {
        if (is_cancelled())
            throw Cancelled();
    }
};

/// Calls `advance` with ever more steps until `steps` are taken, it takes fewer than it was given, or the seconds are
/// spent. The first step is free, since drivers compile during it.
void advance_within(double seconds, std::int64_t steps, const Progress& progress,
                    const std::function<std::int64_t(std::int64_t)>& advance);

} // namespace nanscope
