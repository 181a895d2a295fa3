#include "sim/engine/step_moment.h"

namespace nanscope {

namespace {

template <class Real>
struct MomentOnDevice {
    Real shake, lid, lid_speed;
    cl_uint number, stepping, minimising;
};

template <class Real>
MomentOnDevice<Real> on_device(const StepMoment& moment) {
    return {static_cast<Real>(moment.shake),
            static_cast<Real>(moment.lid),
            static_cast<Real>(moment.lid_speed),
            static_cast<cl_uint>(moment.number),
            moment.stepping,
            moment.minimising};
}

} // namespace

void StepMoment::set_on(Kernel& kernel, unsigned index, Precision precision) const {
    precision == Precision::Double ? kernel.set(index, on_device<double>(*this))
                                   : kernel.set(index, on_device<float>(*this));
}

} // namespace nanscope
