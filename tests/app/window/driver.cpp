#include "tests/app/window/driver.h"

#include "app/window/share_group.h"
#include "tests/support/runs.h"

#include <QLineEdit>
#include <QPushButton>
#include <QSlider>
#include <QTest>
#include <QToolBar>

namespace nanscope::test {
namespace {

ShareGroup& share_group() {
    static auto* group = new ShareGroup; // outlives the application, so it is never destroyed
    return *group;
}

} // namespace

Driver::Driver(const std::string& input_or_toml, const Texts& assignments)
    : session(share_group().open(context()->device()), scene(input_or_toml, assignments)),
      window(share_group(), session) {
    window.resize(1280, 760);
    window.show();
    window.activateWindow();
    if (!QTest::qWaitForWindowExposed(&window) || !eventually([this] { return window.viewport().frames_drawn() > 0; }))
        qFatal("the window draws nothing");
}

bool Driver::eventually(const std::function<bool()>& condition) {
    return QTest::qWaitFor(condition, 60'000);
}

void Driver::press_tool(const QString& action) const {
    QTest::mouseClick(window.findChild<QToolBar*>()->widgetForAction(&find<QAction>(action)), Qt::LeftButton);
}

void Driver::click(const QString& button) const {
    QTest::mouseClick(&find<QPushButton>(button), Qt::LeftButton);
}

void Driver::type(const QString& key, const QString& text) const {
    auto& entry = find<QLineEdit>(key + " entry");
    entry.selectAll();
    QTest::keyClicks(&entry, text);
    QTest::keyClick(&entry, Qt::Key_Return);
}

void Driver::drag_slider_to_end(const QString& key) const {
    auto& slider = find<QSlider>(key + " slider");
    constexpr int handle = 14;
    const QPoint start(handle / 2 + (slider.width() - handle) * slider.value() / slider.maximum(), slider.height() / 2);
    const QPoint end(slider.width() - 1, start.y());
    QTest::mousePress(&slider, Qt::LeftButton, {}, start);
    QTest::mouseMove(&slider, (start + end) / 2);
    QTest::mouseMove(&slider, end);
    QTest::mouseRelease(&slider, Qt::LeftButton, {}, end);
}

} // namespace nanscope::test
