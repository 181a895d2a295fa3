#pragma once

#include <memory>

class QCoreApplication;

namespace nanscope {

/// Qt for a window, with the theme applied. Without a display the process ends with a message and status 1.
std::unique_ptr<QCoreApplication> make_window_application();

/// Qt with fonts and no display.
std::unique_ptr<QCoreApplication> make_headless_application();

/// Qt on the display where one answers, and otherwise without.
std::unique_ptr<QCoreApplication> make_application_on_any_display();
bool has_display();

} // namespace nanscope
