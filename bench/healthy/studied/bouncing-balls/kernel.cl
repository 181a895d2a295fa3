// Bouncing balls of different sizes in a 2D box, with impulse collisions and double-buffered state.

__kernel void setMasses(__global float* mass, __global const float* radius, float areaDensity)
{
    int me = get_global_id(0);
    mass[me] = areaDensity * M_PI_F * radius[me] * radius[me];
}

__kernel void updateBalls(__global const float2* posIn, __global const float2* velIn,
                          __global float2* posOut, __global float2* velOut,
                          __global const float* radius, __global const float* mass,
                          int numBalls, float deltaTime, float wall, float gravityY, float bounciness)
{
    int me = get_global_id(0);
    float2 myPos = posIn[me];
    float2 myVel = velIn[me];
    float myRadius = radius[me];
    float2 velChange = (float2)(0.0f, 0.0f);
    float2 pushOut = (float2)(0.0f, 0.0f);

    for (int other = 0; other < numBalls; other++) {
        if (other == me) continue;

        float2 delta = myPos - posIn[other];
        float dist = length(delta);
        float minDist = myRadius + radius[other];
        if (dist < minDist && dist > 0.0f) {
            float2 normal = delta / dist;

            // the lighter ball gives way more
            float share = mass[other] / (mass[me] + mass[other]);
            pushOut += normal * (minDist - dist) * share;

            // only bounce if we are moving towards each other
            float approach = dot(myVel - velIn[other], normal);
            if (approach < 0.0f) {
                velChange -= (1.0f + bounciness) * share * approach * normal;
            }
        }
    }

    myVel += velChange;
    myVel.y += gravityY * deltaTime;
    myPos += pushOut + myVel * deltaTime;

    // keep the ball inside the box
    float limit = wall - myRadius;
    if (myPos.x < -limit) {
        myPos.x = -limit;
        myVel.x = fabs(myVel.x) * bounciness;
    } else if (myPos.x > limit) {
        myPos.x = limit;
        myVel.x = -fabs(myVel.x) * bounciness;
    }
    if (myPos.y < -limit) {
        myPos.y = -limit;
        myVel.y = fabs(myVel.y) * bounciness;
    } else if (myPos.y > limit) {
        myPos.y = limit;
        myVel.y = -fabs(myVel.y) * bounciness;
    }

    posOut[me] = myPos;
    velOut[me] = myVel;
}
