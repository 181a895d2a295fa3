// A 2D soft ball: a closed loop of springs, inflated by an ideal gas, bounces around a room.
#define BLOB_R 1.5f

__kernel void inflate(__global float *x, __global float *y, __global float *vx, __global float *vy, int n)
{
	int i = get_global_id(0);
	float theta = 2.0f * M_PI_F * i / n;
	x[i] = BLOB_R * cos(theta);
	y[i] = BLOB_R * sin(theta) - 1.0f;
	vx[i] = 2.0f;
	vy[i] = 0.0f;
}

__kernel void skin(__global const float *x, __global const float *y, __global const float *vx, __global const float *vy,
		__global float *ax, __global float *ay, __global const float *mass, int n, float k, float c, float nRT)
{
	int i = get_global_id(0);
	int left = (i + n - 1) % n;
	int right = (i + 1) % n;
	float rest = 1.8f * BLOB_R * sin(M_PI_F / n);
	// enclosed area by the shoelace formula
	float area = 0.0f;
	for (int a = 0; a < n; a++) {
		int b = (a + 1) % n;
		area += 0.5f * (x[a] * y[b] - x[b] * y[a]);
	}
	float pressure = nRT / area;
	float sumx = 0.5f * pressure * (y[right] - y[left]);
	float sumy = 0.5f * pressure * (x[left] - x[right]);
	for (int side = 0; side < 2; side++) {
		int j = side == 0 ? left : right;
		float ex = x[j] - x[i];
		float ey = y[j] - y[i];
		float l = hypot(ex, ey);
		float rate = ((vx[j] - vx[i]) * ex + (vy[j] - vy[i]) * ey) / l;
		float pull = k * (l - rest) + c * rate;
		sumx += pull * ex / l;
		sumy += pull * ey / l;
	}
	ax[i] = sumx / mass[i];
	ay[i] = sumy / mass[i];
}

__kernel void move(__global float *x, __global float *y, __global float *vx, __global float *vy,
		__global const float *ax, __global const float *ay, float dt, float wall, float g, float bounce)
{
	int i = get_global_id(0);
	float edge = wall - 0.1f;
	vx[i] += ax[i] * dt;
	vy[i] += (ay[i] - g) * dt;
	x[i] += vx[i] * dt;
	y[i] += vy[i] * dt;
	if (fabs(x[i]) > edge) {
		x[i] = copysign(edge, x[i]);
		if (vx[i] * x[i] > 0.0f)
			vx[i] = -bounce * vx[i];
	}
	if (fabs(y[i]) > edge) {
		y[i] = copysign(edge, y[i]);
		if (vy[i] * y[i] > 0.0f)
			vy[i] = -bounce * vy[i];
	}
}
