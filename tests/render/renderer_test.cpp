#include "app/control/overlay.h"
#include "render/headless_context.h"
#include "render/particle_stream.h"
#include "sim/core/frame.h"
#include "tests/support/pixels.h"
#include "tests/support/runs.h"

#include <gtest/gtest.h>

namespace nanscope {
namespace {

constexpr int side = 200;

QImage draw(const std::vector<FrameParticle>& frame, const View& view) {
    const HeadlessContext gl;
    Queue queue(test::context());
    const Buffer buffer(queue.context(), "frame", frame.size() * sizeof(FrameParticle));
    queue.write(buffer, frame);
    ParticleStream particles({.context = test::context()}, frame.size());
    particles.load(buffer);
    const std::vector<std::uint8_t> pixels = Renderer().capture(particles, view, side, side);
    return QImage(pixels.data(), side, side, QImage::Format_RGBX8888).mirrored();
}

bool is_fast_colored(QRgb pixel) {
    return qRed(pixel) > qBlue(pixel);
}

TEST(Renderer, IntersectingSpheresMeetWhereTheirSurfacesDo) {
    // The small sphere's centre is the further one, yet it pokes out of the large sphere's flank, towards the camera.
    const FrameParticle large{0, 0, 0, 0.3F, 0, 0};
    const FrameParticle small{0.26F, 0, -0.01F, 0.2F, 1, 1};
    const View view{.camera = Camera::facing(0, 0)};
    const auto column = [&](double x) {
        return static_cast<int>((1 + view.camera.project({x, 0, 0.2}, view.box, 1).place.x) * side / 2);
    };
    for (const auto& frame : {std::vector{large, small}, std::vector{small, large}}) {
        const QImage image = draw(frame, view);
        EXPECT_FALSE(is_fast_colored(image.pixel(column(0.15), side / 2)));
        EXPECT_TRUE(is_fast_colored(image.pixel(column(0.26), side / 2)));
    }
}

TEST(Renderer, AnOffenderShowsThroughTheDimmedCrowd) {
    const std::vector<FrameParticle> frame{{0, 0, 0.2F, 0.3F, 0.3F, 0},
                                           {0, 0, -0.3F, 0.05F, 0, 1 | FrameParticle::offender_bit}};
    const QImage image = draw(frame, {.camera = Camera::facing(0, 0), .highlights_offenders = true});
    EXPECT_TRUE(test::is_offender_red(image.pixel(side / 2, side / 2)));
    EXPECT_EQ(test::count_pixels(image, test::is_map_colored), 0);
}

TEST(Overlay, AnOffenderOutOfSightIsPinnedToTheEdge) {
    const View view{.camera = Camera::facing(0, 0)};
    for (const Vec3& far : {Vec3(1e34, 0, 0), Vec3(0, 0, 1e34), Vec3(0, -1e300, 0)}) {
        const Marker marker = marker_of({.shown_at = far, .radius = 1}, view, {side, side});
        EXPECT_TRUE(marker.pinned);
        EXPECT_TRUE(std::abs(marker.centre.x() - side / 2.0) < side / 2.0 &&
                    std::abs(marker.centre.y() - side / 2.0) < side / 2.0);
    }
}

} // namespace
} // namespace nanscope
