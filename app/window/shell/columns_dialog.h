#pragma once

#include <optional>
#include <string>

class QWidget;

namespace nanscope {

struct ColumnPreview;

/// Shows a file's first rows, and lets the user say what each column is. Returns their names as --columns takes them,
/// or nothing if that was cancelled.
std::optional<std::string> ask_for_columns(QWidget* parent, const std::string& path, const ColumnPreview& preview);

/// Of an input that is a particle file or a series. Nothing for any other, or if it cannot be read: opening says why.
std::optional<ColumnPreview> preview_of_input(const std::string& input);

/// For an input that is about to be opened. It asks only if the columns have no names and cannot be guessed, and
/// returns the assignment that gives them; else an empty one, or nothing if the user cancels.
std::optional<std::string> ask_for_unknown_columns(QWidget* parent, const std::string& input);

} // namespace nanscope
