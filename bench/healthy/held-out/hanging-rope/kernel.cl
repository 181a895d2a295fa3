// A rope pinned at one end swings under gravity: damped links with a little bending stiffness.
#define LINK 0.1f
#define START_ANGLE 0.9f

__kernel void lay_out(__global float2* pos, __global float2* vel)
{
    int k = get_global_id(0);
    float2 along = (float2)(sin(START_ANGLE), -cos(START_ANGLE));
    pos[k] = (float2)(0.0f, 4.0f) + k * LINK * along;
    vel[k] = (float2)(0.0f, 0.0f);
}

// pull on a knot from the link to its neighbour
float2 link_pull(float2 gap, float2 rel_vel, float ks, float kd)
{
    float len = length(gap);
    float2 dir = gap / len;
    float tension = ks * (len - LINK) + kd * dot(rel_vel, dir);
    return tension * dir;
}

// second difference of the centre line, zero at the two ends
float2 curvature(__global const float2* p, int k, int count)
{
    if (k <= 0 || k >= count - 1)
        return (float2)(0.0f, 0.0f);
    return p[k - 1] - 2.0f * p[k] + p[k + 1];
}

__kernel void rope_forces(__global const float2* pos, __global const float2* vel, __global float2* acc,
                          __global const float* mass, int count, float ks, float kd, float kb, float g, float air)
{
    int k = get_global_id(0);
    float2 f = -air * vel[k];
    if (k > 0)
        f += link_pull(pos[k - 1] - pos[k], vel[k - 1] - vel[k], ks, kd);
    if (k < count - 1)
        f += link_pull(pos[k + 1] - pos[k], vel[k + 1] - vel[k], ks, kd);
    float2 bend = curvature(pos, k - 1, count) - 2.0f * curvature(pos, k, count) + curvature(pos, k + 1, count);
    f -= kb * bend;
    acc[k] = f / mass[k];
    acc[k].y -= g;
}

__kernel void rope_move(__global float2* pos, __global float2* vel, __global const float2* acc, float dt)
{
    int k = get_global_id(0);
    // the first knot is tied to the ceiling
    if (k == 0)
        return;
    vel[k] += acc[k] * dt;
    pos[k] += vel[k] * dt;
}
