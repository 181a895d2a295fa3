#pragma once

#include "sim/formats/input_stream.h"
#include "sim/records/sample.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

/// The thermodynamic output in a LAMMPS log, of the styles `one`, `custom` and `multi`.
class ThermoLog {
public:
    explicit ThermoLog(const std::string& path);

    /// Takes in the lines that have been added since.
    void read_on();
    /// All that any run in it has, but for the step.
    const Texts& columns() const { return columns_; }
    /// What it gives for this step, under the columns' names.
    std::vector<Reading> at(std::int64_t step) const;
    /// Its steps go back somewhere, as after reset_timestep. The later rows count.
    bool restarts() const { return restarts_; }

private:
    std::size_t column_named(std::string_view name);
    void read_line(const std::vector<std::string_view>& words);
    void begin_row(std::int64_t step);
    void set(std::size_t column, double value);

    InputStream stream_;
    Texts columns_;
    std::map<std::string, std::size_t, std::less<>> places_;
    std::map<std::int64_t, std::vector<std::pair<std::size_t, double>>> rows_; ///< by step: columns and values
    std::vector<std::size_t> heading_; ///< of the table that is being read; empty between tables
    std::int64_t step_ = -1;           ///< of the last row
    bool is_in_block_ = false;         ///< of the style `multi`, whose rows take several lines
    bool follows_memory_line_ = false;
    bool restarts_ = false;
};

} // namespace nanscope
