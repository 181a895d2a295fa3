#include "render/camera.h"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

namespace nanscope {
namespace {

const double half_height = std::tan(Camera::field_of_view / 2);

glm::dmat3 turned(double yaw, double pitch, double roll) {
    const glm::dmat4 tilted = glm::rotate(glm::dmat4(1), glm::radians(pitch), Vec3(1, 0, 0));
    return {glm::rotate(glm::rotate(tilted, glm::radians(-yaw), Vec3(0, 1, 0)), glm::radians(roll), Vec3(0, 0, 1))};
}

} // namespace

glm::dmat3 Camera::rotation() const {
    return turned(yaw, pitch, roll);
}

double Camera::half_height_at(double depth, const Box& box, double aspect) const {
    return half_height * (orthographic ? distance(box, aspect) : std::max(std::abs(depth), 1e-30));
}

void Camera::orbit(double yaw_change, double pitch_change) {
    yaw = std::remainder(yaw + yaw_change, 360);
    pitch = std::clamp(pitch + pitch_change, -90.0, 90.0);
}

void Camera::pan(double right, double up, const Box& box, double aspect) {
    target -= Vec3(right, up, 0) * rotation() * (2 * half_height * distance(box, aspect));
}

void Camera::magnify(double factor) {
    zoom = std::clamp(zoom * factor, 1e-6, 1e6);
}

double Camera::distance(const Box& box, double aspect) const {
    constexpr double filled = 0.86;
    const Vec3 half = box.size() / box.longest_edge() / 2.0;
    const glm::dmat3 turn = turned(fitted_yaw, fitted_pitch, roll);
    double fitting = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 seen = turn * (half * Vec3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1));
        fitting = std::max(fitting, (orthographic ? 0 : seen.z) +
                                        std::max(std::abs(seen.x) / aspect, std::abs(seen.y)) / (filled * half_height));
    }
    return fitting / zoom;
}

glm::mat4 Camera::view(const Box& box, double aspect) const {
    const glm::dmat4 back = glm::translate(glm::dmat4(1), Vec3(0, 0, -distance(box, aspect)));
    return {glm::translate(back * glm::dmat4(rotation()), -target)};
}

glm::mat4 Camera::projection(const Box& box, double aspect) const {
    constexpr double boxes_deep = 30;
    if (const double away = distance(box, aspect), half = half_height * away; orthographic)
        return {glm::ortho(-half * aspect, half * aspect, -half, half, away - boxes_deep, away + boxes_deep)};
    return {glm::infinitePerspective(field_of_view, aspect, distance(box, aspect) / 20)};
}

Projected Camera::project(const Vec3& point, const Box& box, double aspect) const {
    const Vec3 seen = rotation() * (point - target);
    const double depth = distance(box, aspect) - seen.z;
    return {glm::dvec2(seen.x / aspect, seen.y) / half_height_at(depth, box, aspect), depth};
}

Vec3 Camera::unproject(const Projected& seen, const Box& box, double aspect) const {
    const glm::dvec2 across = seen.place * glm::dvec2(aspect, 1) * half_height_at(seen.depth, box, aspect);
    return target + Vec3(across, distance(box, aspect) - seen.depth) * rotation();
}

Camera Camera::refitted(const Box& box, double aspect) const {
    Camera same = *this;
    same.fitted_yaw = yaw;
    same.fitted_pitch = pitch;
    same.magnify(same.distance(box, aspect) / distance(box, aspect));
    return same;
}

Camera Camera::close_to(const Vec3& centre, double radius, const Box& box, double aspect) const {
    constexpr double radii_in_view = 14;
    Camera close = *this;
    close.target = glm::clamp(centre, -1e6, 1e6);
    close.zoom = 1;
    const double wanted = radii_in_view * std::fmax(radius, 1e-3) / half_height;
    close.magnify(std::max(1.5, close.distance(box, aspect) / wanted));
    return close;
}

Camera Camera::towards(const Camera& other, double fraction) const {
    Camera between = *this;
    between.target = glm::mix(target, other.target, fraction);
    for (const auto angle : {&Camera::yaw, &Camera::pitch, &Camera::fitted_yaw, &Camera::fitted_pitch})
        between.*angle += fraction * std::remainder(other.*angle - this->*angle, 360);
    between.zoom = zoom * std::pow(other.zoom / zoom, fraction);
    return between;
}

} // namespace nanscope
