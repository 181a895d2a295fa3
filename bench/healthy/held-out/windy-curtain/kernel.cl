// Mass-spring curtain pinned along one edge, swinging down in a light breeze.
#define COLS 14
#define ROWS 14
#define GAP 0.1f

// structural, shear and bending neighbours
__constant int2 LINKS[12] = {
    (int2)(1, 0), (int2)(-1, 0), (int2)(0, 1), (int2)(0, -1),
    (int2)(1, 1), (int2)(-1, 1), (int2)(1, -1), (int2)(-1, -1),
    (int2)(2, 0), (int2)(-2, 0), (int2)(0, 2), (int2)(0, -2)
};

__kernel void InitCloth(__global float4* Pos, __global float4* Vel)
{
    int idx = get_global_id(0);
    float across = (idx % COLS - 0.5f * (COLS - 1)) * GAP;
    float along = (idx / COLS) * GAP;
    Pos[idx] = (float4)(across, 1.0f - 0.6f * along, 0.8f * along, 0.0f);
    Vel[idx] = (float4)(0.0f);
}

__kernel void SpringForces(__global const float4* Pos, __global const float4* Vel, __global float4* Force, float Ks, float Kd)
{
    int idx = get_global_id(0);
    int col = idx % COLS;
    int row = idx / COLS;
    float4 net = (float4)(0.0f);
    for (int s = 0; s < 12; s++)
    {
        int c = col + LINKS[s].x;
        int r = row + LINKS[s].y;
        if (c < 0 || c >= COLS || r < 0 || r >= ROWS)
            continue;
        int nb = r * COLS + c;
        float restLen = GAP * length(convert_float2(LINKS[s]));
        float4 delta = Pos[nb] - Pos[idx];
        float len = length(delta);
        float4 dir = delta / len;
        float k = s < 8 ? Ks : 0.2f * Ks;
        float rate = dot(Vel[nb] - Vel[idx], dir);
        net += (k * (len - restLen) + Kd * rate) * dir;
    }
    Force[idx] = net;
}

__kernel void Advance(__global float4* Pos, __global float4* Vel, __global const float4* Force, __global const float* Mass,
                      float dt, float time, float Drag, float WindSpeed)
{
    int idx = get_global_id(0);
    if (idx < COLS)
        return;
    float gust = WindSpeed * (1.0f + 0.5f * sin(3.0f * time + 2.0f * Pos[idx].x));
    float4 air = (float4)(0.0f, 0.0f, gust, 0.0f) - Vel[idx];
    float4 a = (Force[idx] + Drag * air) / Mass[idx];
    a.y -= 9.81f;
    Vel[idx] += a * dt;
    Pos[idx] += Vel[idx] * dt;
}
