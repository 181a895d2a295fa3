#include "app/export/overlay.h"
#include "render/headless_context.h"
#include "render/particle_stream.h"
#include "render/renderer.h"
#include "sim/records/frame.h"
#include "tests/support/pixels.h"
#include "tests/support/runs.h"

#include <glm/geometric.hpp>
#include <gtest/gtest.h>

#include <memory>
#include <numbers>
#include <utility>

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

const View plain_view{.camera = Camera::facing(0, 0), .background = Background::White, .shows_box = false};

bool is_drawn(QRgb pixel) {
    return (pixel & 0xffffff) != 0xffffff;
}

QPoint pixel_of(const Vec3& point, const View& view) {
    const glm::dvec2 place = view.camera.project(point, view.box, 1).place;
    return {static_cast<int>((1 + place.x) * side / 2), static_cast<int>((1 - place.y) * side / 2)};
}

TEST(Renderer, ASphereIsARoundShadedDiscWithASmoothEdge) {
    View view = plain_view;
    view.camera.orthographic = true;
    const double radius = 0.3 / view.camera.half_height_at(1, view.box, 1) * side / 2;
    for (const float depth : {-0.4F, 0.4F}) {
        const QImage image = draw({{0, 0, depth, 0.3F, 0.3F, 0}}, view);
        EXPECT_NEAR(test::count_pixels(image, is_drawn) / (std::numbers::pi * radius * radius), 1, 0.03);
        EXPECT_GT(qGray(image.pixel(80, 70)), qGray(image.pixel(125, 135)) + 30);
        EXPECT_GT(test::count_pixels(image, [](QRgb pixel) { return qRed(pixel) > 170 && qRed(pixel) < 230; }), 60);
    }
}

TEST(Renderer, ASurfaceHidesTheCreasesBetweenSpheres) {
    std::vector<FrameParticle> frame;
    for (int row = -5; row <= 5; ++row)
        for (int column = -5; column <= 5; ++column)
            frame.push_back({0.06F * static_cast<float>(column), 0.06F * static_cast<float>(row), 0, 0.045F, 0.3F, 0});
    const auto unevenness = [&](ParticleStyle style) {
        View view = plain_view;
        view.usual_radius = 0.045;
        view.style = style;
        const QImage image = draw(frame, view);
        int sum = 0;
        for (int x = 80; x < 120; ++x)
            sum += std::abs(qGray(image.pixel(x, 100)) - qGray(image.pixel(x + 1, 100)));
        EXPECT_TRUE(is_drawn(image.pixel(100, 100)));
        return sum;
    };
    EXPECT_LT(4 * unevenness(ParticleStyle::Surface), unevenness(ParticleStyle::Spheres));
}

TEST(Renderer, TheLightOfStarsAddsUp) {
    View view = plain_view;
    view.background = Background::Dark;
    view.style = ParticleStyle::Glow;
    const auto brightness = [&](std::size_t stars) {
        return qGray(draw(std::vector<FrameParticle>(stars, {0, 0, 0, 0.05F, 0.3F, 0}), view).pixel(108, 100));
    };
    EXPECT_GT(brightness(4), brightness(1) + 10);
}

TEST(Renderer, SplattedLightLooksLikeRasterisedLight) {
    std::vector<FrameParticle> frame;
    for (int i = 0; i < 3000; ++i) {
        const auto spread = [i](float turn) { return std::fmod(turn * static_cast<float>(i), 1.0F) - 0.5F; };
        frame.push_back(
            {0.8F * spread(0.8192F), 0.8F * spread(0.671F), 0.8F * spread(0.5497F), 0.006F, 0.5F + spread(0.414F), 0});
    }
    View view = plain_view;
    view.background = Background::Dark;
    view.style = ParticleStyle::Glow;
    const QImage rasterised = draw(frame, view);
    const std::size_t usual = std::exchange(Glow::fewest_splats, 0);
    const QImage splatted = draw(frame, view);
    Glow::fewest_splats = usual;
    int different = 0, bright = 0;
    for (int at = 0; at < side * side; ++at) {
        const int grey = qGray(splatted.pixel(at % side, at / side));
        different += std::abs(qGray(rasterised.pixel(at % side, at / side)) - grey) > 8;
        bright += grey > 100;
    }
    EXPECT_GT(bright, side * side / 20);
    EXPECT_LT(different, side * side / 200);
}

TEST(Renderer, SplatsLookLikeRasterisedSpheres) {
    std::vector<FrameParticle> frame{{0.3F, 0.3F, 0.4F, 0.25F, 0.9F, 0}};
    for (int i = 0; i < 3000; ++i) {
        const auto spread = [i](float turn) { return std::fmod(turn * static_cast<float>(i), 1.0F) - 0.5F; };
        frame.push_back({spread(0.8192F), spread(0.671F), spread(0.5497F), 0.03F * (0.5F + spread(0.618F)),
                         0.5F + spread(0.414F), i % 500 == 0 ? FrameParticle::offender_bit : 0});
    }
    std::vector<View> views(4, plain_view);
    views[0].camera = Camera::facing(30, 20);
    views[1].camera.orthographic = true;
    views[1].slice = Slice{0, 0.2, 0.7};
    views[2].camera = plain_view.camera.close_to(Vec3(0.1, -0.1, 0), 0.01, plain_view.box, 1);
    views[3].highlights_offenders = true;
    for (const View& view : views) {
        const QImage rasterised = draw(frame, view);
        const std::size_t usual = std::exchange(Solids::fewest_splats, 0);
        const QImage splatted = draw(frame, view);
        Solids::fewest_splats = usual;
        int different = 0;
        for (int at = 0; at < side * side; ++at)
            different += std::abs(qGray(rasterised.pixel(at % side, at / side)) -
                                  qGray(splatted.pixel(at % side, at / side))) > 8;
        EXPECT_GT(test::count_pixels(splatted, is_drawn), side * side / 10);
        EXPECT_LT(different, side * side / 500);
    }
}

TEST(Renderer, InPerspectiveANearerSphereIsLarger) {
    EXPECT_GT(test::count_pixels(draw({{0, 0, 0.4F, 0.2F, 0, 0}}, plain_view), is_drawn),
              1.7 * test::count_pixels(draw({{0, 0, -0.4F, 0.2F, 0, 0}}, plain_view), is_drawn));
}

TEST(Renderer, ASliceUncoversWhatLiesBehindAndSparesOffenders) {
    const std::vector<FrameParticle> frame{{0, 0, 0.3F, 0.1F, 1, 0},
                                           {0, 0, -0.1F, 0.1F, 0, 0},
                                           {0.3F, 0, -0.4F, 0.1F, 0, 0},
                                           {-0.3F, 0, 0.4F, 0.1F, 0, FrameParticle::offender_bit}};
    View view = plain_view;
    EXPECT_TRUE(is_fast_colored(draw(frame, view).pixel(side / 2, side / 2)));
    view.slice = {2, 0.3, 0.5};
    const QImage sliced = draw(frame, view);
    EXPECT_GT(qBlue(sliced.pixel(side / 2, side / 2)), qRed(sliced.pixel(side / 2, side / 2)) + 50);
    EXPECT_FALSE(is_drawn(sliced.pixel(pixel_of({0.3, 0, -0.4}, view))));
    view.highlights_offenders = true;
    EXPECT_GT(test::count_pixels(draw(frame, view), test::is_offender_red), 300);
}

TEST(Renderer, OcclusionDarkensACreviceAndNotAnOpenFace) {
    const std::vector<FrameParticle> frame{{0, 0, -0.1F, 0.1F, 0.5F, 0},
                                           {-0.13F, 0, 0, 0.1F, 0.5F, 0},
                                           {0.13F, 0, 0, 0.1F, 0.5F, 0},
                                           {0, 0.38F, 0, 0.1F, 0.5F, 0}};
    View view = plain_view;
    view.usual_radius = 0.5;
    const QImage without = draw(frame, view);
    view.occlusion = true;
    const QImage with = draw(frame, view);
    EXPECT_LT(qGray(with.pixel(side / 2, side / 2)), 0.85 * qGray(without.pixel(side / 2, side / 2)));
    EXPECT_NEAR(qGray(with.pixel(pixel_of({0, 0.38, 0}, view))), qGray(without.pixel(pixel_of({0, 0.38, 0}, view))), 4);
}

TEST(Renderer, BondsClothAndArrowsFillTheSpaceBetweenParticles) {
    constexpr std::uint32_t upwards = 511U << 10;
    const std::vector<FrameParticle> frame{{-0.3F, -0.3F, 0, 0.03F, 0, upwards},
                                           {0.3F, -0.3F, 0, 0.03F, 0, 0},
                                           {-0.3F, 0.3F, 0, 0.03F, 0, 0},
                                           {0.3F, 0.3F, 0, 0.03F, 0, 0}};
    View view = plain_view;
    view.usual_radius = 0.3;
    const auto covers = [&](const Vec3& point) { return is_drawn(draw(frame, view).pixel(pixel_of(point, view))); };
    EXPECT_FALSE(covers({0, -0.3, 0}) || covers({-0.3, -0.2, 0}));
    view.arrows = true;
    EXPECT_TRUE(covers({-0.3, -0.2, 0}));
    view.topology = std::make_shared<const Topology>(Topology{.listed = {{0, 1}}});
    EXPECT_TRUE(covers({0, -0.3, 0}) && !covers({0.1, 0, 0}));
    view.box.boundary[0] = Boundary::Periodic;
    EXPECT_FALSE(covers({0, -0.3, 0})) << "that bond now goes through the faces";
    view.box = {};
    view.topology = std::make_shared<const Topology>(Topology{.sheets = {{0, 4, 2, 1}}});
    EXPECT_TRUE(covers({0.1, 0, 0}));
}

TEST(Camera, UnprojectingAndRefittingKeepEveryPointInPlace) {
    const Box box{{0, 0, 0}, {4, 2, 1}};
    for (const bool orthographic : {false, true}) {
        Camera camera = Camera::facing(20, 10, 1.5);
        camera.orthographic = orthographic;
        camera.roll = 15;
        camera.orbit(50, 30);
        const Vec3 point(0.2, -0.1, 0.05);
        const Projected seen = camera.project(point, box, 1.6);
        EXPECT_LT(glm::distance(camera.refitted(box, 1.6).unproject(seen, box, 1.6), point), 1e-12);
    }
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
    EXPECT_TRUE(test::is_offender_red(image.pixel(side / 2, side / 2 + 4)));
    EXPECT_GT(qGreen(image.pixel(side / 2, side / 2)), 240) << "its cross needs no colour";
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
