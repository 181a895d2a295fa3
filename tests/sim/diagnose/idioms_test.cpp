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
          {"s = q[3 * i + k] + q[3 * j + k] + q[4 * l + k];", "q[3 * l + k]"},
          {"d -= box * floor(d / box - 0.5f);", "d / box + 0.5f"},
          {"float t = 1 + 0.5f * r / h;", "1 - 0.5f * r / h"},
          {"w = (h + r) * (h - r);", "h - r"},
          {"float e = exp(-a * r); w = e * (e + 1);", "e - 1"},
          {"w = (1 - kappa * r) * exp(-kappa * r);", "1 + kappa * r"},
          {"w = m[i] / (mass[i] - mass[j]);", "mass[i] + mass[j]"},
          {"w = 45 / (pi * pown(h, 7));", "pown(h, 6))"},
          {"float rho = 0; rho -= m * weight(r);", "rho += m * weight(r)"},
          {"float s = dot(u, n); t = u + s * n;", "u - s * n"},
          {"a.x = c * b.x; w = b.x * b.x + b.y * b.x;", "b.x * b.x + b.y * b.y"},
          {"spin[i] -= dt * torque[i];", "spin[i] += dt * torque[i]"},
          {"q[i] += dt / 6 * (k1 - 2 * k2 + 2 * k3 + k4);", "k1 + 2 * k2"},
          {"vel[i].y -= g; p += dt * vel[i];", "vel[i].y -= g * dt"},
          {"if (dot(d, d) < RCUT) s = 1;", "RCUT * RCUT"},
          {"int i = get_global_id(0); for (j = 0; j < n; j++) s += pos[j].x * (size[i] + size[i]);",
           "size[i] + size[j]"},
          {"float4 force = 0; for (j = 0; j < n; j++) force = k * d;", "force += k * d"},
          {"u = (guess + p) / dt;", "guess - p"},
          {"float4 u = uniform4(i); w = u.x + 0.5f;", "u.x - 0.5f"},
          {"float4 u = uniform4(i); a = u.x; b = u.z; c = u.z;", "u.y"},
          {"for (int side = -1; side <= 1; side += 3) s += q[side];", "side += 2"},
          {"int c = 0; for (int k = c - 1; k < c + 1; k++) s += q[k];", "k <= c + 1; k++"},
          {"s = q[row * width - column];", "row * width + column"},
          {"int k = 0; s = q[(k + n + 1) % n];", "k + n - 1"},
          {"int k = 0; if (k > 0) s += q[k - 2];", "k - 1"},
          {"int k = 0; if (k < 0 || k > n) return;", "k >= n"},
          {"c = clamp(c, 0, n + 1);", "n - 1"},
          {"int k = 0; c = (int3)(k % 4, k / 5 % 4, k / 16);", "k / 4 % 4"},
          {"int k = 0; s = q[k ^ 2];", "k ^ 1"},
          {"int2 links[] = {(int2)(1, 0), (int2)(-2, 0), (int2)(0, 1), (int2)(0, -1)};", "-1"}}) {
        const std::vector<OddLine> odd = likely_slips_in(body);
        ASSERT_EQ(odd.size(), 1) << body;
        EXPECT_EQ(odd[0].where.line, 4) << body;
        EXPECT_TRUE(odd[0].expected.ends_with(expected)) << odd[0].expected;
    }
}

TEST(Idioms, WhatOnlyResemblesASlipIsLeftAlone) {
    for (const char* body : {"m = 0.5f * (p + pos[j]);",
                             "w = 1 / (r + h);",
                             "w = r + 1e-3f;",
                             "if (r + size > wall) w = 0;",
                             "w = (1 - r) * (2 + r);",
                             "old[i] = p - dt * vel[i];",
                             "if (r < h) p -= dt * vel[i];",
                             "vel[i] -= dt * drag * vel[i];",
                             "vel[i] -= dt * grad[i];",
                             "w = exp((h - r) / range);",
                             "w = exp(-r / h) * (1 + r / h);",
                             "s = q[0]; for (int k = 1; k < n; k++) s += q[k];",
                             "for (int k = 1; k < n; k++) q[k] += q[k - 1];",
                             "if (p.x < -side) p.x = side; if (p.x > side) p.x = -side;",
                             "w = dt / 2 * (vel[i] + vel[j]);",
                             "vel[i] -= dt * (drag * vel[i] + p);",
                             "flow = pressure[i] - pressure[j];",
                             "s = q[2 * k - (k & (stride - 1))];",
                             "int k = 0; if (k >= 1 && k <= n) s = 0;",
                             "int k = 0; a = k % 7; b = k % 5;",
                             "int k = 0; a = k & 1; b = k & 2;",
                             "int half[] = {0, 1, 1, 0, -1};",
                             "int cells = c.x + c.y * gridX + c.z * gridX * gridY + gridZ;"})
        EXPECT_TRUE(likely_slips_in(body).empty()) << body;
}

TEST(Idioms, ABranchThatIsSwitchedOffIsNotRead) {
    const auto odd_lines_in_mode = [](long mode) {
        return odd_lines_in({{"k.cl", "kernel void f(global float4* pos, int mode) {\n"
                                      "if (mode == 1) { d = pos[i] + pos[j]; }\n"
                                      "else d = pos[i] - pos[j];\n}"}},
                            3, {.launched = {"f"}, .places = {"pos"}, .switches = {{"mode", mode}}});
    };
    EXPECT_TRUE(odd_lines_in_mode(0).empty());
    EXPECT_EQ(odd_lines_in_mode(1).at(0).where.line, 2);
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
