/* Smooth Hertzian beads on a vibrating plate inside an upright cylinder. */
struct bead {
	float x, y, z;
	float vx, vy, vz;
	float radius;
	float mass;
};

/* viscoelastic Hertz force; never attractive */
static float hertz(float xi, float xidot, float reff, float estar, float tau)
{
	if (xi <= 0.0f)
		return 0.0f;
	return fmax(0.0f, 4.0f / 3.0f * estar * sqrt(reff * xi) * (xi + tau * xidot));
}

__kernel void collide(__global const struct bead *b, __global float *load, int n, float wall, float time,
		float estar, float tau, float amp, float freq)
{
	int i = get_global_id(0);
	struct bead p = b[i];
	float fx = 0.0f;
	float fy = -9.81f * p.mass;
	float fz = 0.0f;

	for (int j = 0; j < n; j++) {
		float dx = p.x - b[j].x;
		float dy = p.y - b[j].y;
		float dz = p.z - b[j].z;
		float d2 = dx * dx + dy * dy + dz * dz;
		float touch = p.radius + b[j].radius;
		if (j == i || d2 >= touch * touch)
			continue;
		float d = sqrt(d2);
		float vn = ((p.vx - b[j].vx) * dx + (p.vy - b[j].vy) * dy + (p.vz - b[j].vz) * dz) / d;
		float fn = hertz(touch - d, -vn, p.radius * b[j].radius / touch, estar, tau);
		fx += fn * dx / d;
		fy += fn * dy / d;
		fz += fn * dz / d;
	}

	/* plate */
	float w = 2.0f * M_PI_F * freq;
	float plate = -wall + amp * (1.0f - cos(w * time));
	float vplate = amp * w * sin(w * time);
	fy += hertz(plate + p.radius - p.y, vplate - p.vy, p.radius, estar, tau);

	/* side wall */
	float s = hypot(p.x, p.z);
	if (s + p.radius > wall) {
		float vr = (p.vx * p.x + p.vz * p.z) / s;
		float fw = hertz(s + p.radius - wall, vr, p.radius, estar, tau);
		fx -= fw * p.x / s;
		fz -= fw * p.z / s;
	}
	load[3 * i] = fx;
	load[3 * i + 1] = fy;
	load[3 * i + 2] = fz;
}

__kernel void update(__global struct bead *b, __global const float *load, float dt)
{
	int i = get_global_id(0);
	b[i].vx += load[3 * i] / b[i].mass * dt;
	b[i].vy += load[3 * i + 1] / b[i].mass * dt;
	b[i].vz += load[3 * i + 2] / b[i].mass * dt;
	b[i].x += b[i].vx * dt;
	b[i].y += b[i].vy * dt;
	b[i].z += b[i].vz * dt;
}
