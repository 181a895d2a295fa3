// The light of one particle, which blob.frag and glow.comp both spread.

// A spot is this many radii wide.
const float glow_width = 9.0;

// `squared` is the squared distance from the spot's middle, and 1 at its rim.
float glow_at(float squared) {
    float halo = max(1.0 - squared, 0.0);
    return exp(-45.0 * squared) + 0.075 * halo * halo * halo;
}

// Drivers differ in how large a point may be. One that is made larger than wanted is made fainter.
float spot_size(float wanted) {
    return clamp(wanted, 2.0, 60.0);
}

float spot_share(float wanted) {
    return min(1.0, wanted * wanted / 4.0);
}

// Light in a buffer is counted in whole numbers, as only those have atomic sums everywhere.
const float counts_per_light = 262144.0;
