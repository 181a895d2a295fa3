#pragma once

#include "app/window/widgets/banner.h"

#include <string>

namespace nanscope {

class FileCommands;
class SessionFeed;
struct RunInfo;

/// Appears when a particle file may be better read another way: with the rest of its series, or with other columns than
/// were guessed.
class FileOffer : public Banner {
public:
    FileOffer(SessionFeed& feed, FileCommands& files);

private:
    void look_at(const RunInfo& run);

    QPushButton* series_;
    QPushButton* columns_;
    std::string pattern_; ///< of the series
};

} // namespace nanscope
