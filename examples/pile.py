"""A PyOpenCL program with a bug, which knows nothing of Nanscope: soft balls pour into a corner of their box."""

import numpy as np
import pyopencl as cl

KERNELS = """
kernel void push(global const float4* pos, global float4* vel, int n, float dt) {
    const int i = get_global_id(0);
    float4 force = (float4)(-0.4f, -1, 0, 0) - 0.05f * vel[i];
    for (int j = 0; j < n; ++j) {
        const float4 apart = pos[i] - pos[j];
        const float r = length(apart);
        if (j != i && r < 1)
            force += 25 * (1 - r) * apart / r;
    }
    vel[i] += force * dt;
}

kernel void move(global float4* pos, global float4* vel, float dt) {
    const int i = get_global_id(0);
    const float4 wanted = pos[i] + vel[i] * dt, wall = (float4)(12, 9, 4, 0);
    pos[i] = clamp(wanted, -wall, wall);
    vel[i] = pos[i] == wanted ? vel[i] : 0;
}
"""

balls = np.mgrid[-11.7:12:1.3, -8.45:9:1.3, -3.25:4:1.3, 0:1].reshape(4, -1).T.astype(np.float32, order="C")
balls[:, :3] += np.random.default_rng(2).uniform(-0.1, 0.1, (len(balls), 3))
count, dt = len(balls), np.float32(0.02)

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
program = cl.Program(context, KERNELS).build()
push, move = program.push, program.move
pos, vel = (cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in (balls, 0 * balls))
for _ in range(2000):
    push(queue, (count,), None, pos, vel, np.int32(count), dt)
    move(queue, (count,), None, pos, vel, dt)
cl.enqueue_copy(queue, balls, pos)
print("mean height:", balls[:, 1].mean())
