// A gas of diatomic molecules in a box with soft walls: harmonic bonds, and WCA repulsion between molecules.
// Atoms 2m and 2m + 1 make up molecule m.

typedef struct {
    float3 pos;
    float3 vel;
    float3 force;
    float mass;
} Atom;

float3 bond_force(float3 sep, float k_bond, float bond_length)
{
    float dist = length(sep);
    return -k_bond * (dist - bond_length) * sep / dist;
}

// reduced units: sigma = epsilon = 1, cut at the minimum, 2^(1/6)
float3 wca_force(float3 sep)
{
    float dist2 = dot(sep, sep);
    if (dist2 > 1.259921f)
        return (float3)(0.0f);
    float inv2 = 1.0f / dist2;
    float inv6 = inv2 * inv2 * inv2;
    return 48.0f * inv2 * inv6 * (inv6 - 0.5f) * sep;
}

// pushes back on an atom that comes within one sigma of a face
float3 wall_force(float3 p, float wall, float k_wall)
{
    float3 depth = fmax(fabs(p) - (wall - 1.0f), 0.0f);
    return -k_wall * depth * sign(p);
}

kernel void place_molecules(global Atom *atoms, float bond_length, float spacing)
{
    int a = get_global_id(0);
    int mol = a / 2;
    float3 site = (float3)(mol % 4, (mol / 4) % 4, mol / 16);
    float3 axis = normalize((float3)(cos(2.4f * mol), sin(2.4f * mol), cos(1.1f * mol)));
    float offset = (a % 2 == 0) ? -0.5f : 0.5f;
    atoms[a].pos = (site - 1.5f) * spacing + offset * bond_length * axis;
}

kernel void update_forces(global Atom *atoms, int n, float k_bond, float bond_length, float wall, float k_wall)
{
    int a = get_global_id(0);
    int partner = a ^ 1;
    float3 here = atoms[a].pos;
    float3 sum = wall_force(here, wall, k_wall);
    sum += bond_force(here - atoms[partner].pos, k_bond, bond_length);
    for (int b = 0; b < n; b++) {
        if (b / 2 != a / 2)
            sum += wca_force(here - atoms[b].pos);
    }
    atoms[a].force = sum;
}

kernel void half_kick(global Atom *atoms, float dt)
{
    global Atom *me = &atoms[get_global_id(0)];
    me->vel += 0.5f * dt * me->force / me->mass;
}

kernel void drift(global Atom *atoms, float dt)
{
    global Atom *me = &atoms[get_global_id(0)];
    me->pos += dt * me->vel;
}
