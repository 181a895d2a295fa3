// Instructions that only one vendor's compiler takes, each with its portable equal. NS_PTX is 1 on NVIDIA's GPUs.
#pragma once
#include "world.h"

#define EIGHTFOLD(name, scalar)                                                                                        \
    INLINE real8 name(real8 x) {                                                                                       \
        return (real8)(scalar(x.s0), scalar(x.s1), scalar(x.s2), scalar(x.s3), scalar(x.s4), scalar(x.s5),             \
                       scalar(x.s6), scalar(x.s7));                                                                    \
    }

#if NS_PTX && !NS_DOUBLE
// For numbers between 1e-38 and 1e38 these are as exact as the plain operations, which spend most of their instructions
// on the rest. The host's tracer cannot see into them, so it gets the plain ones.
INLINE float ptx_reciprocal(float x) {
    float result;
    __asm__("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
    return result;
}

INLINE float ptx_root(float x) {
    float result;
    __asm__("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
    return result;
}

INLINE float ptx_inverse_root(float x) {
    float result;
    __asm__("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
    return result;
}

EIGHTFOLD(reciprocals, ptx_reciprocal)
EIGHTFOLD(roots, ptx_root)
EIGHTFOLD(inverse_roots, ptx_inverse_root)

#define QUOTIENT(a, b) ((a)*reciprocals(b))
#define ROOT(x) roots(x)
#define INVERSE_ROOT(x) inverse_roots(x)
#define ROOT_OF_ONE(x) ptx_root(x)
#else
// Of eight numbers.
#if NS_PTX
// Newton's method takes the hardware's 20 bits to all 53, without the branches of a division.
INLINE double ptx_reciprocal(double x) {
    double guess;
    __asm__("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const double error = fma(-x, guess, 1.0);
    const double better = fma(guess, fma(error, error, error), guess);
    // Zero and infinity make the error a NaN.
    return error == error ? better : guess;
}
EIGHTFOLD(reciprocals, ptx_reciprocal)
#define QUOTIENT(a, b) ((a)*reciprocals(b))
#else
#define QUOTIENT(a, b) ((a) / (b))
#endif
#define ROOT(x) sqrt(x)
#define INVERSE_ROOT(x) rsqrt(x)
#define ROOT_OF_ONE(x) sqrt(x)
#endif

#if NS_PTX
#define PREFETCH(address) __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(address))
#else
#define PREFETCH(address) (void)0
#endif

// The work-items that run in step with this one, as bits; and which of eight bits any of them has set. They must all
// ask together. Elsewhere a work-item knows only itself.
#if NS_PTX
INLINE uint lanes_in_step(void) {
    uint lanes;
    __asm__ volatile("activemask.b32 %0;" : "=r"(lanes));
    return lanes;
}

INLINE uint bits_of_any(uint lanes, uint bits) {
    uint all = 0;
#pragma unroll
    for (uint bit = 1; bit < 256; bit *= 2) {
        uint voters;
        __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                         : "=r"(voters)
                         : "r"(bits & bit), "r"(lanes));
        all |= voters ? bit : 0;
    }
    return all;
}
#else
INLINE uint lanes_in_step(void) {
    return 0;
}

INLINE uint bits_of_any(uint lanes, uint bits) {
    return bits;
}
#endif
