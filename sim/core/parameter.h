#pragma once

#include "sim/core/errors.h"
#include "sim/core/vec3.h"

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace nanscope {

class Scene;

using Numbers = std::vector<double>;
using Vectors = std::vector<Vec3>;
using Texts = std::vector<std::string>;
using Value = std::variant<bool, std::int64_t, double, std::string, Numbers, Vectors, Texts>;

enum class Kind {
    Flag,
    Integer,
    Number,       ///< or one of the choices, where there are any
    Text,         ///< one of the choices, where there are any
    Vector,       ///< three numbers
    Extent,       ///< three numbers, or one for all axes
    TextPerAxis,  ///< one of the choices, or three
    NumberOrList, ///< one number, or one per particle
    VectorList,
    TextList,
    LaunchSize, ///< one to three whole numbers
    Argument,   ///< whatever a kernel's argument can take: a number, a list of numbers or the name of a binding
};

/// What changing a parameter does to a run in progress.
enum class Effect { Restart, Live, ViewOnly };

/// The values that are allowed.
struct Range {
    double lowest = -std::numeric_limits<double>::infinity();
    double highest = std::numeric_limits<double>::infinity();
    bool excludes_lowest = false;
};

inline constexpr Range positive{.lowest = 0, .excludes_lowest = true};
inline constexpr Range not_negative{.lowest = 0};

/// The values that a slider reaches; others can still be typed.
struct SliderRange {
    double lowest = 0;
    double highest = 1;
    bool logarithmic = false;
};

/// The one declaration of a scene key. Validation, sliders, JSON and the key table in the docs follow from it.
struct Parameter {
    std::string key; ///< dotted; "#" stands for a group's number and "*" for any name
    Kind kind = Kind::Number;
    std::optional<Value> fallback;
    Value (*derived_fallback)(const Scene&) = nullptr;
    Range range;
    Texts choices;
    /// NaN and Inf are accepted, so that the run reports them as a fault at step 0.
    bool watched = false;
    /// Keys that say the same another way: setting this one from outside a file drops the file's values for them.
    Texts replaces;
    Effect effect = Effect::Restart;
    std::string label; ///< the window offers a control for every parameter that has one
    std::optional<SliderRange> slider;
    std::string unit;
    std::string help;
};

/// The value in the declared type. Throws an InputError that names the key when type or range is wrong.
Value validated(const Parameter& parameter, const std::string& key, const Value& value, const Location& where);

/// The kind of value that a parameter takes, in words.
std::string expectation(const Parameter& parameter);

/// The number in an integer or floating value.
std::optional<double> as_number(const Value& value);

/// Every number in a value, in order.
Numbers numbers_in(const Value& value);

} // namespace nanscope
