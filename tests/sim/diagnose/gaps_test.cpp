#include "sim/diagnose/text/gaps.h"
#include "tests/support/kernel_scene.h"

namespace nanscope {

namespace {

/// The body starts on line 2.
std::vector<TextGap> gaps_with(const std::string& body, const std::string& helpers = "") {
    const std::vector<SourceFile> files{
        {"k.cl", "kernel void f(global float4* p, int n, float dt) { p[n].w = 0;\n" + body + "\n}\n" + helpers}};
    return gaps_in(files, {.launched = {"f"}, .time_steps = {"dt"}}, odd_lines_in(files, 3));
}

TEST(Gaps, AreFoundWhereTheLooseEndsMeet) {
    for (const auto& [body, line, sign] :
         {std::tuple("float a = 2 * p[0].x;\np[1].x = 1;\np[2].x = 1;", 3, "Nothing uses the value that a"),
          {"float s = 0;\nfor (int j = 0; j < n; j++) {\ns += p[j].x;\n}\np[0].x = 1;", 6, "that s is given on line 4"},
          {"float s = 0;\nfor (int j = 0; j < n; j++) {\nfloat w = 2 * p[j].x;\np[j].y = 1;\np[j].z = 2;\n}\np[0].x = "
           "s;",
           6, "Nothing changes s"},
          {"float4 q = x[0];\nfloat4 v = p[1];\nv += dt;\np[1] = v;\nx[0] = q;", 5, "q is stored just as it was"},
          {"p[0].x = 1;\nif (n > 1) {}", 3, "guards nothing"},
          {"p[0].x = 1;\nfor (int j = 0; j < n; j++) {\n}", 4, "does nothing"},
          {"int found = 0;\nfor (int j = 0; j < n; j++) {\np[found].x = j;\n}", 4, "Nothing changes found"},
          {"float s = 1;\nif (n > 0)\ns += p[n - 1].x;\np[0].x = s;", 5, "partner on one side"},
          {"float dx = 2 * dt, dy = 3 * dt, dz = 4 * dt;\np[0] = 0;\np[1].x += dx;\np[1].y += dy;", 5,
           "p[1].z += dz"}}) {
        const std::vector<TextGap> gaps = gaps_with(body);
        ASSERT_EQ(gaps.size(), 1) << body;
        EXPECT_TRUE(gaps[0].is_telling) << body;
        EXPECT_EQ(gaps[0].places.at(0).line, line) << body;
        EXPECT_THAT(gaps[0].signs, testing::HasSubstr(sign));
    }
}

TEST(Gaps, TheOrderOfAStepTellsWhatIsMissingAndWhere) {
    for (const auto& [body, line, sign] :
         {std::tuple("float4 v = vel[0];\nfloat4 p = pos[0];\np += dt * v;\npos[0] = p;\nvel[1] = v;", 4,
                     "takes force"),
          {"vel[0] += 0.5f * dt * force[0];\npos[0] += dt * vel[0];", 2, "half a step only"},
          {"float4 v = vel[0] + dt * force[0];\nv *= 0.9f;\npos[0] += dt * v;", 4, "stor"},
          {"local float4 tile[8];\nvel[0] += dt * force[0];\nbarrier(1);\npos[0] += dt * tile[1];", 4,
           "Nothing fills"}}) {
        const std::vector<SourceFile> files{
            {"k.cl", "kernel void f(global float4* pos, global float4* vel, global const float4* force, float dt) {\n" +
                         std::string(body) + "\n}"}};
        const std::vector<TextGap> gaps =
            gaps_in(files, {.launched = {"f"}, .time_steps = {"dt"}, .places = {"pos"}, .velocities = {"vel"}}, {});
        ASSERT_EQ(gaps.size(), 1) << body;
        EXPECT_EQ(gaps[0].places.at(0).line, line) << body;
        EXPECT_THAT(gaps[0].signs, testing::HasSubstr(sign));
    }
}

TEST(Gaps, AreNotSeenInSoundCode) {
    for (const char* body :
         {"int id = get_global_id(0); float m = p[0].w;", "int hits = 0; for (int j = 0; j < n; j++) hits++;",
          "float a = 2 * dt; // p[0].x = a;", "float t = 0; for (int j = 0; j < n; j++) { p[j].x = t; t += dt; }",
          "float s = 0; for (int j = 0; j < n; j++) add(&s); p[0].x = s;",
          "float floor = 0; if (n > 1) p[0].x = 1; p[0].y = floor;", "uint s = n; p[0].x = s; s = s * 69069 + 1;",
          "if (n > 1) {} else p[0].x = 1;", "float a = 2 * dt;\n#define A a\np[0].x = A;", "((( if (",
          "}}} for ] ; \xff"})
        EXPECT_TRUE(gaps_with(body).empty()) << body;
    EXPECT_TRUE(gaps_with("", "void never_called(float a) { float b = 2 * a; }").empty());
    EXPECT_TRUE(gaps_with(std::string(10'000, '{') + std::string(10'000, '}')).empty());

    EXPECT_FALSE(gaps_with("g(1, 2);", "void g(float a, float spare) { h(a); }").at(0).is_telling);
}

TEST(Gaps, AVelocityThatIsNeverStoredIsAFinding) {
    const test::KernelScene scene("steps = 1\nparticles = [{count = 4}]\nbox.boundary = 'open'",
                                  R"(kernel void fall(global float4* pos, global float4* vel, float dt) {
        float4 v = vel[get_global_id(0)];
        v.y -= 9.8f * dt;
        pos[get_global_id(0)] += v * dt;
    })");
    const nlohmann::json report = scene.explained(0);
    EXPECT_EQ(test::check_named(report, "loose_ends")["outcome"], "found");
    EXPECT_EQ(report.at("findings").at(0)["line"], 4);
}

} // namespace

} // namespace nanscope
