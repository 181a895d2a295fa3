#include "sim/diagnose/text/odd_lines.h"

#include <gmock/gmock.h>

namespace nanscope {

namespace {

/// The helper is on line 1, the pair's force on line 6, and what acts on one particle on line 8.
std::vector<OddLine> misdirected(const std::string& helper, const std::string& pair, const std::string& lone = "") {
    const std::string source = "float3 helper(float3 d, float r) { " + helper + R"( }
        kernel void push(global const float3* pos, global const float3* vel, global float3* load, float k, float down) {
            int i = get_global_id(0); float3 sum = (float3)(0.0f);
            for (int j = 0; j < 9; j++) {
                float3 d = pos[i] - pos[j], u = vel[i] - vel[j]; float r = length(d); float3 n = d / r;
                )" + pair + "\n}\n" +
                               lone + R"(
            load[i] = sum;
        }
        kernel void kick(global float3* vel, global const float3* load, float dt) {
            int i = get_global_id(0); vel[i] += dt * load[i];
        })";
    std::vector<OddLine> lines = odd_lines_in({{"k.cl", "#define PULL (-2.0f)\n" + source}}, 3,
                                              {.launched = {"push", "kick"},
                                               .time_steps = {"dt"},
                                               .places = {"pos"},
                                               .velocities = {"vel"},
                                               .positive = {"k"},
                                               .negative = {"down"}});
    std::erase_if(lines, [](const OddLine& odd) { return odd.likelihood < likely_slip; });
    for (OddLine& odd : lines)
        --odd.where.line;
    return lines;
}

TEST(ForceDirections, AForceThatPushesTheWrongWayIsFollowedToItsSign) {
    for (const auto& [helper, pair, lone, line, reason] :
         {std::tuple("return d;", "sum -= k * (1 - r) * n;", "", 6, "too close"),
          {"return d;", "sum += (k * (1 - r) + k * dot(u, n)) * n;", "", 6, "own velocity"},
          {"return d;", "sum += MASS * d / (r * r * r);", "", 6, "repel"},
          {"return d;", "sum += PULL * (1 - r) * n;", "", 6, "too close"},
          {"return 2 * (r - 1) * d / r;", "sum += helper(d, r); sum += k * helper(d, r);", "", 1, "too close"},
          {"return d;", "sum += k * (1 - r) * n;", "sum += k * vel[i];", 8, "own velocity"},
          {"return d;", "sum += k * (1 - r) * n;", "sum.y += 9.81f;", 8, "upwards"}}) {
        const std::vector<OddLine> odd = misdirected(helper, pair, lone);
        ASSERT_EQ(odd.size(), 1) << pair << lone;
        EXPECT_EQ(odd[0].where.line, line) << pair << lone;
        EXPECT_THAT(odd[0].reason, testing::HasSubstr(reason));
    }
}

TEST(ForceDirections, SoundForcesAndThoseOfUnknownSignAreLeftAlone) {
    for (const char* pair :
         {"sum += (k * (1 - r) - k * dot(u, n)) * n;", "sum -= MASS * d / (r * r * r);", "sum += down * (r - 1) * n;",
          "sum += unheard_of(r) * (r - 1) * n;", "sum += k * (1 - r) * n - (2 - r) * (2 - r) * n;",
          "sum += k * (float3)(d.y, -d.x, 0) * (r - 1);", "float2 both = (float2)(dot(u, n), -r); sum += both.y * n;",
          "sum += (k - dot(u, u)) * normalize(vel[i]);"})
        EXPECT_TRUE(misdirected("return d;", pair, "sum.y += down;").empty()) << pair;
}

TEST(ForceDirections, AHelperThatCallsItselfEnds) {
    EXPECT_TRUE(
        misdirected("return helper(helper(d, r), r) + helper(d, r) + helper(d, r);", "sum += helper(d, r);").empty());
}

} // namespace

} // namespace nanscope
