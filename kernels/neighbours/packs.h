// A pack of particles at a time: the form in which all pair forces are summed.
#pragma once
#include "neighbours.h"

// A GPU's lanes are scalar, so it adds up each pack at once; a CPU keeps eight sums in a register.
INLINE real lane_total(real8 v) {
    return ((v.s0 + v.s1) + (v.s2 + v.s3)) + ((v.s4 + v.s5) + (v.s6 + v.s7));
}

#if NS_CPU
typedef real8 Accumulator;
#define ADD_PRODUCTS(sum, a, b) ((sum) += (a) * (b))
#define TOTAL(sum) lane_total(sum)
#else
typedef real Accumulator;
#define ADD_PRODUCTS(sum, a, b) ((sum) = add_products(sum, a, b))
#define TOTAL(sum) (sum)

// Only a tiled list uses the eighth lane. Elsewhere the compiler drops all work on it.
INLINE real add_products(real sum, real8 a, real8 b) {
    sum = sum + a.s0 * b.s0 + a.s1 * b.s1 + a.s2 * b.s2 + a.s3 * b.s3 + a.s4 * b.s4 + a.s5 * b.s5 + a.s6 * b.s6;
#if NS_TILED
    sum += a.s7 * b.s7;
#endif
    return sum;
}
#endif

// A bit for each of eight lanes in which this holds.
INLINE uint bits_of(int8 holds) {
    const int8 bits = holds & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
    const int4 four = bits.lo | bits.hi;
    return four.x | four.y | four.z | four.w;
}

#define LOWEST_BIT(bits) (31 - clz((bits) & -(bits)))

// Eight real4s, component by component.
typedef struct {
    real8 x, y, z, w;
} Octet;

INLINE Octet transposed(real4 a, real4 b, real4 c, real4 d, real4 e, real4 f, real4 g, real4 h) {
#if NS_CPU && defined(__clang__)
    // The usual transposition, which the compiler does not find.
#define MIX __builtin_shufflevector
#define JOINED(u, v) MIX(u, v, 0, 1, 2, 3, 4, 5, 6, 7)
#define LOW(u, v) MIX(u, v, 0, 8, 1, 9, 4, 12, 5, 13)
#define HIGH(u, v) MIX(u, v, 2, 10, 3, 11, 6, 14, 7, 15)
    const real8 ae = JOINED(a, e), bf = JOINED(b, f), cg = JOINED(c, g), dh = JOINED(d, h);
    const real8 xy_0 = LOW(ae, cg), xy_1 = LOW(bf, dh), zw_0 = HIGH(ae, cg), zw_1 = HIGH(bf, dh);
    const Octet octet = {LOW(xy_0, xy_1), HIGH(xy_0, xy_1), LOW(zw_0, zw_1), HIGH(zw_0, zw_1)};
#else
    const Octet octet = {
        (real8)(a.x, b.x, c.x, d.x, e.x, f.x, g.x, h.x), (real8)(a.y, b.y, c.y, d.y, e.y, f.y, g.y, h.y),
        (real8)(a.z, b.z, c.z, d.z, e.z, f.z, g.z, h.z), (real8)(a.w, b.w, c.w, d.w, e.w, f.w, g.w, h.w)};
#endif
    return octet;
}

INLINE Octet gather(__global const real4* field, uint8 j) {
    return transposed(field[j.s0], field[j.s1], field[j.s2], field[j.s3], field[j.s4], field[j.s5], field[j.s6],
                      field[j.s7]);
}

INLINE Octet spread(real4 v) {
    const Octet octet = {(real8)(v.x), (real8)(v.y), (real8)(v.z), (real8)(v.w)};
    return octet;
}

#define GATHER(field, pack) gather((field) + (pack).base, (pack).offset)

// From eight places to a point, with the squared distances in w.
INLINE Octet separations(real3 p, Octet places, Faces faces) {
    Octet d = {p.x - places.x, p.y - places.y, p.z - places.z, places.w};
    if (faces.is_near) {
#ifdef NS_PERIOD
        // As literals the periods take no registers, and a third more groups fit.
#define NEAREST(d, period) (fabs(d) > (period) / 2 ? (d)-copysign((real8)(period), d) : (d))
        const real3 period = (real3)(NS_PERIOD);
        d.x = NEAREST(d.x, period.x);
        d.y = NEAREST(d.y, period.y);
        d.z = NEAREST(d.z, period.z);
#else
        d.x = ACROSS(faces, x, d.x);
        d.y = ACROSS(faces, y, d.y);
        d.z = ACROSS(faces, z, d.z);
#endif
    }
    d.w = d.x * d.x + d.y * d.y + d.z * d.z;
    return d;
}

// Forces along the separations.
typedef struct {
    Accumulator x, y, z, virial;
} CentralSum;

INLINE void add_central(CentralSum* sum, real8 force_over_distance, Octet d) {
    ADD_PRODUCTS(sum->x, force_over_distance, d.x);
    ADD_PRODUCTS(sum->y, force_over_distance, d.y);
    ADD_PRODUCTS(sum->z, force_over_distance, d.z);
    ADD_PRODUCTS(sum->virial, force_over_distance, d.w);
}

#define NO_CENTRAL_SUM                                                                                                 \
    { (Accumulator)(0), (Accumulator)(0), (Accumulator)(0), (Accumulator)(0) }
#define CENTRAL_FORCE(sum) (real3)(TOTAL((sum).x), TOTAL((sum).y), TOTAL((sum).z))
