#include "sim/diagnose/text/odd_lines.h"
#include "tests/support/kernel_scene.h"

#include <fmt/format.h>

namespace nanscope {

namespace {

using test::KernelScene;

std::vector<OddLine> odd_lines_of(const std::string& body, int dimensions = 3) {
    return odd_lines_in({{"k.cl", "void f(float dx, float dy, float dz) {\n" + body + "\n}"}}, dimensions);
}

TEST(OddLines, AreFoundWithTheirMending) {
    using enum OddLine::Kind;
    for (const auto& [body, kind, line, expected] :
         {std::tuple("a.x += f * dx;\na.y += f * dx;\na.z += f * dz;", StrayAxis, 3, "a.y += f * dy"),
          {"a[0] += dx;\na[1] += dy;\na[1] += dz;", StrayAxis, 4, "a[2] += dz"},
          {"r = dx*dx + dy*dy + dz*dy;", StrayAxis, 2, "dz*dz"},
          {"c.x = a.y*b.z - a.z*b.y;\nc.y = a.z*b.x - a.x*b.y;\nc.z = a.x*b.y - a.y*b.x;", StrayAxis, 3,
           "c.y = a.z*b.x - a.x*b.z"},
          {"if (p.x < lo.x) {}\nif (p.y < lo.y) {}\nif (p.z < lo.x) {}", StrayAxis, 4, "if (p.z < lo.z)"},
          {"a = (float3)(dx, dx, dz);", SameAxis, 2, "dy"},
          {"a.xy = b.xy;\nc.xy = d.xz;", SameAxis, 3, "xy"},
          {"a.x += f * dx;\na.y += f * dy;\na.z -= f * dz;", OtherSign, 4, "a.z += f * dz"},
          {"r = dx * dx - dy * dy + dz * dz;", Idiom, 2, "dx * dx + dy * dy"},
          {"a.x += f * dx;\na.z += f * dz;", MissingLine, 2, "a.y += f * dy"},
          {"dx = p.x - q.x;\ndy = p.y - p.y;\ndz = p.z - q.z;", OtherValue, 3, "dy = p.y - q.y"}}) {
        const std::vector<OddLine> odd = odd_lines_of(body);
        ASSERT_EQ(odd.size(), 1) << body;
        EXPECT_EQ(odd[0].kind, kind) << body;
        EXPECT_EQ(odd[0].where.line, line) << body;
        EXPECT_EQ(odd[0].expected, expected) << body;
        const SourceFile file{"k.cl", "void f(float dx, float dy, float dz) {\n" + std::string(body) + "\n}"};
        EXPECT_TRUE(odd_lines_in({odd[0].mended(file)}, 3).empty()) << body;
    }
}

TEST(OddLines, AreFoundWithoutThreeExactCopies) {
    for (const auto& [body, dimensions, line, expected] :
         {std::tuple("a.x += f * dx;\na.y += f * dx;", 2, 3, "a.y += f * dy"),
          {"a.x += f * dx;\na.y -= f * dy;", 2, 3, "a.y += f * dy"},
          {"a = (float2)(p.y, p.y - g);", 2, 2, "(float2)(p.x, p.y - g)"},
          {"v.x += k * t;\nv.z -= g * t;", 2, 3, ".y"},
          {"for (;;) {\na.x += f * dx - w * dy;\n}", 2, 3, "a.y += f * dy - w * dx"},
          {"v.y -= g * t;\nif (p.z < low) {\np.y = low;\nv.y = 0;\n}", 3, 3, "p.y"},
          {"c = i + step.y;\nr = j + step.y;", 3, 2, "c = i + step.x"},
          {"if (d > box / 2) d -= box;", 3, 2, "if (d < -(box / 2)) d += box"},
          {"p[3 * i] += dx;\np[3 * i + 2] += dy;\np[3 * i + 2] += dz;", 3, 3, "p[3 * i + 1] += dy"}}) {
        const std::vector<OddLine> odd = odd_lines_of(body, dimensions);
        ASSERT_FALSE(odd.empty()) << body;
        EXPECT_EQ(odd[0].where.line, line) << body;
        EXPECT_EQ(odd[0].expected, expected) << body;
    }
}

TEST(OddLines, AreNotSeenInSoundCode) {
    for (const char* body : {"c.x = a.y*b.z - a.z*b.y; c.y = a.z*b.x - a.x*b.z; c.z = a.x*b.y - a.y*b.x;",
                             "dx = p.x / box.x; dy = p.y / box.x; dz = p.z / box.x;",
                             "v.x += a.x * dt; v.y += (a.y - g) * dt; v.z += a.z * dt;",
                             "float ax = 0, ay = 0, az = 0;", "area = s.x * s.y + s.x * s.z + s.y * s.z;",
                             "// a.x += dx; a.y += dx; a.z += dz;", "((( [ a.x = 1", "}}} a.x = dx; \xff"})
        EXPECT_TRUE(odd_lines_of(body).empty()) << body;
    EXPECT_TRUE(odd_lines_of("force = load.xy; torque = load.z * r;", 2).empty());
    EXPECT_TRUE(odd_lines_of(std::string(100'000, '(') + "a.x" + std::string(100'000, ')') + ';').empty());
}

/// A pull to the centre in a box with no two axes alike, which cannot be mirrored.
nlohmann::json explained_pull(const std::string& third_line, int status) {
    return KernelScene("steps = 300\ndt = 0.02\nbox.size = [30, 31, 32]\nparticles = [{count = 8, radius = 0.1, "
                       "region_lo = [0.45, 0.45, 0.45], region_hi = [0.55, 0.55, 0.55]}]",
                       fmt::format(R"(kernel void swing(global float4* pos, global float4* vel, float dt) {{
        int i = get_global_id(0);
        vel[i].x -= pos[i].x * dt;
        vel[i].y -= pos[i].y * dt;
        {}
        pos[i] += vel[i] * dt;
    }})",
                                   third_line))
        .explained(status);
}

TEST(OddLines, AFaultIsBlamedOnOneIfTheMendedRunHolds) {
    const nlohmann::json cause = explained_pull("vel[i].z += pos[i].z * dt;", 3).at("cause");
    EXPECT_EQ(cause["line"], 5);
    EXPECT_THAT(cause["summary"], testing::HasSubstr("suggests 'vel[i].z -= pos[i].z * dt'"));
    EXPECT_EQ(explained_pull("vel[i].z -= pos[i].z * dt;", 0).at("findings"), nlohmann::json::array());
}

TEST(OddLines, AStrayAxisIsAFindingWhereNothingCanBeMirrored) {
    const nlohmann::json finding = explained_pull("vel[i].z -= pos[i].y * dt;", 0).at("findings").at(0);
    EXPECT_EQ(finding["class"], "symmetry");
    EXPECT_EQ(finding["line"], 5);
}

TEST(LostResults, AKernelThatStoresNothingIsNamedWithWhatItComputes) {
    const KernelScene scene("steps = 2\nparticles = [{count = 4}]", R"(
        kernel void push(global const float4* pos, global float4* acc) {
            float4 f = -pos[get_global_id(0)];
            f.y -= 9.8f;
        }
        kernel void kick(global float4* vel, global const float4* acc, float dt) {
            vel[get_global_id(0)] += acc[get_global_id(0)] * dt;
        })");
    const nlohmann::json cause = scene.explained().at("cause");
    EXPECT_EQ(cause["line"], 4);
    EXPECT_THAT(cause["summary"], testing::HasSubstr("takes acc as writable, but never writes it. It computes f,"));
}

} // namespace

} // namespace nanscope
