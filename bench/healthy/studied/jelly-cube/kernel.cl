// A jelly cube: a lattice of masses, each tied to its 26 neighbours by damped springs, is thrown onto the floor.

#define SIDE 5

int nodeIndex(int3 c)
{
    return c.x + SIDE * (c.y + SIDE * c.z);
}

int3 nodeCoords(int index)
{
    return (int3)(index % SIDE, (index / SIDE) % SIDE, index / (SIDE * SIDE));
}

// Tilted, so that it lands on an edge and wobbles.
__kernel void BuildCube(__global float4* Positions, float RestSpacing, float Tilt, float StartHeight)
{
    int id = get_global_id(0);
    float3 p = (convert_float3(nodeCoords(id)) - 0.5f * (SIDE - 1)) * RestSpacing;
    float c = cos(Tilt);
    float s = sin(Tilt);
    Positions[id] = (float4)(c * p.x - s * p.y, s * p.x + c * p.y + StartHeight, p.z, 0.0f);
}

__kernel void SpringForces(__global const float4* Positions, __global const float4* Velocities,
                           __global float4* Forces, float RestSpacing, float Ks, float Kd)
{
    int id = get_global_id(0);
    int3 cell = nodeCoords(id);
    float4 total = (float4)(0.0f);

    for (int dz = -1; dz <= 1; dz++)
    for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
    {
        int3 next = cell + (int3)(dx, dy, dz);
        if (any(next < 0) || any(next >= SIDE))
            continue;
        int other = nodeIndex(next);
        if (other == id)
            continue;

        float restLength = RestSpacing * sqrt((float)(dx * dx + dy * dy + dz * dz));
        float4 span = Positions[other] - Positions[id];
        float len = length(span);
        float4 dir = span / len;
        float hooke = Ks * (len - restLength);
        float damper = Kd * dot(Velocities[other] - Velocities[id], dir);
        total += (hooke + damper) * dir;
    }
    Forces[id] = total;
}

__kernel void Integrate(__global float4* Positions, __global float4* Velocities, __global const float4* Forces,
                        float Mass, float TimeStep, float G, float FloorY, float Friction)
{
    int id = get_global_id(0);
    float4 v = Velocities[id] + TimeStep * Forces[id] / Mass;
    v.y -= G * TimeStep;
    float4 p = Positions[id] + TimeStep * v;

    // The floor stops a node dead, and friction takes a matching bite out of its sliding speed.
    if (p.y < FloorY && v.y < 0.0f)
    {
        float slide = length(v.xz);
        float loss = -Friction * v.y;
        v.xz *= slide > loss ? 1.0f - loss / slide : 0.0f;
        v.y = 0.0f;
        p.y = FloorY;
    }
    Positions[id] = p;
    Velocities[id] = v;
}
