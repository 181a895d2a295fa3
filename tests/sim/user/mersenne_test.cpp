#include "tests/support/kernel_run.h"

#include <gmock/gmock.h>

#include <random>

namespace nanscope {

namespace {

constexpr std::uint32_t seeds_per_set = 512;
constexpr int steps = 3;
constexpr int draws_per_step = 450;

/// The parameters are arbitrary: whether they give a full period does not bear on the bits.
template <std::uint32_t Set>
using SmallTwister =
    std::mersenne_twister_engine<std::uint32_t, 32, 19, 9, 1, 0xcc9e0000U + 0x1357 * Set, 12, 0xffffffffU, 7,
                                 0x9ab56780U + 0x10100 * Set, 15, 0xefd58000U - 0x1010000 * Set, 18, 1812433253>;

struct Streams {
    std::vector<std::uint32_t> table;
    Numbers digests; ///< of every draw, by stream

    template <class Twister>
    void add_set() {
        for (std::uint32_t i = 0; i < seeds_per_set; ++i) {
            const auto seed = static_cast<std::uint32_t>(table.size() * 2654435761U);
            table.insert(table.end(), {Twister::xor_mask, Twister::tempering_b, Twister::tempering_c, seed});
            Twister twister(seed);
            std::uint32_t digest = 0;
            for (int draw = 0; draw < steps * draws_per_step; ++draw)
                digest = 31 * digest + static_cast<std::uint32_t>(twister());
            digests.push_back(digest);
        }
    }
};

void expect_on_device(const std::string& type, const Streams& streams) {
    const test::KernelRun run(R"(#include <nanscope.h>
        kernel void start(global TWISTER* streams, constant ns_mt_parameters* table) {
            ns_mt_seed(streams + get_global_id(0), table[get_global_id(0)]); }
        kernel void draw(global TWISTER* streams, global uint* digests, int draws) {
            const int i = get_global_id(0);
            for (int k = 0; k < draws; ++k) digests[i] = 31 * digests[i] + ns_mt_bits(streams + i); })");
    run.files.write("table.bin", {reinterpret_cast<const char*>(streams.table.data()), 4 * streams.table.size()});
    const auto engine =
        run.start({"particles.0.count=4096", "kernel.init=start", "build_options=-DTWISTER=" + type,
                   "kernel.args.table.file=table.bin", "kernel.args.draws=" + std::to_string(draws_per_step)});
    engine->advance(steps);
    EXPECT_EQ(test::numbers(*engine, "digests"), streams.digests);
}

TEST(MersenneTwister, TheSmallVariantMatchesTheStandardLibrary) {
    Streams streams;
    [&]<std::uint32_t... Sets>(std::integer_sequence<std::uint32_t, Sets...>) {
        (streams.add_set<SmallTwister<Sets>>(), ...);
    }
    (std::make_integer_sequence<std::uint32_t, 8>());
    expect_on_device("ns_mt607", streams);
}

TEST(MersenneTwister, Mt19937MatchesTheStandardLibrary) {
    Streams streams;
    for (int set = 0; set < 8; ++set)
        streams.add_set<std::mt19937>();
    expect_on_device("ns_mt19937", streams);
}

TEST(MersenneTwister, FloatsAreNeverZero) {
    const test::KernelRun run(R"(#include <nanscope.h>
        kernel void k(global ns_mt607* streams, global float* u) { const int i = get_global_id(0);
            if (i > 0) ns_mt_seed(streams + i, ns_mt19937_parameters(i));
            u[i] = ns_mt_uniform(streams + i); })");
    const auto engine = run.start();
    engine->advance(1);
    // An unseeded stream draws nothing but zero bits.
    EXPECT_EQ(test::numbers(*engine, "u")[0], 0x1p-24);
    EXPECT_THAT(test::numbers(*engine, "u"), testing::Each(testing::AllOf(testing::Gt(0), testing::Le(1))));
}

} // namespace

} // namespace nanscope
