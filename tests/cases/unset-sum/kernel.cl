typedef struct { float3 pos, vel; } Grain;

kernel void pull(global Grain* grains, float dt) {
    global Grain* me = grains + get_global_id(0);
    float stiffness;
    float3 lever;
    if (get_global_id(0) % 2)
        stiffness = 2;
    lever = me->pos;
    me->vel -= clamp(stiffness, 0.0f, 5.0f) * lever * dt;
    me->pos += me->vel * dt;
}
