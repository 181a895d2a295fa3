#pragma once

#include "sim/base/errors.h"
#include "sim/base/value.h"
#include "sim/formats/numbered_names.h"

#include <string>

namespace nanscope {

/// The files that hold the frames of one trajectory: those of a folder, those that fit a pattern, or a list.
class FileSeries {
public:
    /// Several names, or one that is_series(). Throws an InputError if they lead to no file.
    explicit FileSeries(const Texts& names);

    /// The folder or the pattern, or the first and the last name.
    const std::string& name() const { return name_; }
    /// In numeric order.
    const Texts& members() const { return members_; }
    const NameLabels& labels() const { return labels_; }
    /// What was left out or assumed.
    const Texts& notes() const { return notes_; }
    /// Adds the files that have appeared after the last. One that turns up among the earlier ones gets a note.
    void look_for_more();

private:
    void note(const std::string& text);
    void read_labels();

    std::string name_;
    std::string pattern_; ///< empty for a list
    Texts members_;
    NameLabels labels_;
    Texts notes_;
};

/// Whether this is a folder, or a pattern with * or %d that is not itself the name of a file.
bool is_series(const std::string& name);

} // namespace nanscope
