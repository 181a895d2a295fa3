kernel void tether(global const double3* position, global double3* force, double k) {
    force[get_global_id(0)] = -k * position[get_global_id(0)];
}
