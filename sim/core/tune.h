#pragma once
#include <cstdlib>
inline double tune(const char* name, double usual) {
    const char* v = std::getenv(name);
    return v ? std::atof(v) : usual;
}

#include <chrono>
#include <cstdio>
#include <map>
#include <mutex>
#include <string>
struct Laps {
    std::mutex m;
    std::map<std::string, std::pair<double, int>> t;
    ~Laps() {
        for (auto& [k, v] : t)
            std::fprintf(stderr, "  %s %.2fms x%d;", k.c_str(), 1e3 * v.first / v.second, v.second);
        if (!t.empty())
            std::fputs("\n", stderr);
    }
};
inline Laps laps;
inline void lap(const char* name) {
    static const bool on = tune("LAPS", 0) > 0;
    if (!on)
        return;
    thread_local auto last = std::chrono::steady_clock::now();
    auto now = std::chrono::steady_clock::now();
    double s = std::chrono::duration<double>(now - last).count();
    last = now;
    if (s > 0.15 && (name[0] != 's' || name[1] == 'p'))
        return;
    std::lock_guard l(laps.m);
    auto& e = laps.t[name];
    e.first += s;
    ++e.second;
}
#define gl_lap(name)                                                                                                   \
    do {                                                                                                               \
        if (tune("LAPS", 0) > 1) {                                                                                     \
            glFinish();                                                                                                \
            lap(name);                                                                                                 \
        }                                                                                                              \
    } while (0)
#include <fstream>
#include <thread>
inline void sync_point(const char* mine, const char* wanted) {
    const char* s = std::getenv("SYNC");
    if (!s)
        return;
    std::ofstream(std::string(s) + mine) << 1;
    while (!std::ifstream(std::string(s) + wanted))
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
}
