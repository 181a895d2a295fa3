#include "app/session/session.h"
#include "tests/support/runs.h"
#include "tests/support/scratch.h"

#include <gtest/gtest.h>

namespace nanscope {
namespace {

Snapshot wait_for(Session& session, const std::function<bool(const Snapshot&)>& wanted) {
    while (true) {
        if (const std::optional<Snapshot> snapshot = session.take_snapshot(); snapshot && wanted(*snapshot))
            return *snapshot;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

TEST(Session, PlayingPausingAndSteppingGiveTheUnbrokenRun) {
    const Texts assignments{"particles.0.count=500", "view.pace=2000"};
    Session session({.context = test::context()}, test::scene("liquid", assignments));
    session.pause_at(100);
    session.play();
    wait_for(session, [](const Snapshot& s) { return s.sample.step == 100 && !s.playing; });
    session.step();
    session.pause_at(300);
    session.play();
    const Snapshot end = wait_for(session, [](const Snapshot& s) { return s.sample.step >= 300; });
    EXPECT_TRUE(end.sample == test::start("liquid", assignments)->advance(300).back());
    EXPECT_EQ(session.history().points(&Sample::max_speed).size(), 301U);
}

TEST(Session, ALoneFrameIsOpenedPaused) {
    const test::Scratch files;
    Session session({.context = test::context()}, test::scene("gas"));
    session.open(files.write("frame.xyz", "3\n\nAr 0 0 0\nAr 1.5 0 0\nAr 0 1.5 1\n"), {});
    EXPECT_FALSE(wait_for(session, [](const Snapshot& s) { return s.run->setup->particles.size() == 3; }).playing);
}

TEST(Session, AGpuGetsTheLargerSceneUnlessTheUserHasChosen) {
    const Device gpu{.type = "gpu"}, cpu{.type = "cpu"};
    const auto count_on = [](const Device& device, const Texts& assignments) {
        return sized_for(device, test::scene("glass", assignments)).integer("particles.0.count");
    };
    EXPECT_EQ(count_on(cpu, {}), 2048);
    EXPECT_GT(count_on(gpu, {"seed=2"}), 30000);
    EXPECT_EQ(count_on(gpu, {"particles.0.count=500"}), 500);
}

TEST(Session, FramesDoNotPassThroughTheHost) {
    Session session({.context = test::context()}, test::scene("gas"));
    const std::uint64_t at_start = wait_for(session, [](const Snapshot&) { return true; }).host_traffic;
    session.step();
    EXPECT_LT(wait_for(session, [](const Snapshot& s) { return s.sample.step == 1; }).host_traffic - at_start, 2500U)
        << "a frame has 98,304";
}

} // namespace
} // namespace nanscope
