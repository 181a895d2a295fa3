#include "sim/diagnose/text/odd_lines.h"

#include <gtest/gtest.h>

#include <random>

namespace nanscope {

namespace {

std::vector<OddLine> likely_slips_in(const std::string& body) {
    const std::string source = "float4 apart(float4 a, float4 b) { return a - b; }\n"
                               "kernel void f(global float4* pos, global float4* vel, float dt) {\n"
                               "float4 d = apart(pos[i], pos[j]), p = pos[i]; float r = length(d);\n" +
                               body + "\n}";
    std::vector<OddLine> lines = odd_lines_in(
        {{"k.cl", source}}, 3, {.launched = {"f"}, .time_steps = {"dt"}, .places = {"pos"}, .velocities = {"vel"}});
    std::erase_if(lines, [](const OddLine& odd) { return odd.likelihood < likely_slip; });
    return lines;
}

TEST(Idioms, ALineThatIsOneWordAwayIsFoundWithItsMending) {
    for (const auto& [body, expected] :
         {std::pair("e = p + pos[j];", "p - pos[j]"),
          {"u = vel[i] + vel[j];", "vel[i] - vel[j]"},
          {"d += box * rint(d / box);", "d -= box * rint(d / box)"},
          {"if (s > half) s += box;", "s -= box"},
          {"f = k * (r + reach);", "r - reach"},
          {"if (r < h) w = 1 + r / h;", "1 - r / h"},
          {"w = 1 / (dot(d, d) - eps);", "dot(d, d) + eps"},
          {"p -= dt * vel[i];", "p += dt * vel[i]"},
          {"vel[i] -= 0.5f * dt * force[i];", "vel[i] += 0.5f * dt * force[i]"},
          {"w = exp(r / range);", "exp(-r / range)"},
          {"w = k * (rho + rho0);", "rho - rho0"},
          {"w = clamp(w, most, most);", "clamp(w, -most, most)"},
          {"for (int k = 1; k < n; k++) s += q[k];", "k = 0; k < n; k++"},
          {"for (int k = -1; k < 1; k++) s += q[k];", "k = -1; k <= 1; k++"},
          {"for (int s = n / 3; s > 0; s >>= 1) q[i] += q[i + s];", "n / 2; s > 0; s >>= 1"},
          {"s = q[3 * i + k] + q[3 * j + k] + q[4 * l + k];", "q[3 * l + k]"}}) {
        const std::vector<OddLine> odd = likely_slips_in(body);
        ASSERT_EQ(odd.size(), 1) << body;
        EXPECT_EQ(odd[0].where.line, 4) << body;
        EXPECT_TRUE(odd[0].expected.ends_with(expected)) << odd[0].expected;
    }
}

TEST(Idioms, WhatOnlyResemblesASlipIsLeftAlone) {
    for (const char* body :
         {"m = 0.5f * (p + pos[j]);", "w = 1 / (r + h);", "w = r + 1e-3f;", "if (r + size > wall) w = 0;",
          "w = (1 - r) * (2 + r);", "old[i] = p - dt * vel[i];", "if (r < h) p -= dt * vel[i];",
          "vel[i] -= dt * drag * vel[i];", "vel[i] -= dt * grad[i];", "w = exp((h - r) / range);",
          "w = exp(-r / h) * (1 + r / h);", "s = q[0]; for (int k = 1; k < n; k++) s += q[k];",
          "for (int k = 1; k < n; k++) q[k] += q[k - 1];"})
        EXPECT_TRUE(likely_slips_in(body).empty()) << body;
}

TEST(Idioms, AnyHeapOfWordsCanBeRead) {
    const std::vector<std::string> words{"(", ")",    "[",  "]",   "{",     "}",   ";",     ",",    "+",
                                         "-", "*",    "/",  "=",   "+=",    "<",   "?",     ":",    ".",
                                         "x", "y",    "dx", "dy",  "p",     "r",   "dt",    "0",    "1",
                                         "3", "0.5f", "if", "for", "float", "exp", "clamp", "rint", "return"};
    std::mt19937 random(1);
    for (int trial = 0; trial < 1000; ++trial) {
        std::string body;
        for (int count = 0; count < 14; ++count)
            body += words[random() % words.size()] + ' ';
        EXPECT_NO_THROW(likely_slips_in(body + ';')) << body;
    }
}

} // namespace

} // namespace nanscope
