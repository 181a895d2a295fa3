#pragma once

// The keys that belong to no model. Their ranges, defaults and meanings are declared in their sections.

#include "sim/base/value.h"
#include "sim/scene/key.h"

#include <cstdint>
#include <string>

namespace nanscope {

namespace keys {
inline constexpr Key<std::int64_t> format{"format"};
inline constexpr Key<std::string> title{"title"};
inline constexpr Key<std::string> hint{"hint"};
inline constexpr Key<std::string> description{"description"};
inline constexpr Key<std::int64_t> steps{"steps"};
inline constexpr Key<double> dt{"dt"};
inline constexpr Key<Vec3> gravity{"gravity"};
inline constexpr Key<std::int64_t> seed{"seed"};
inline constexpr Key<std::int64_t> dimensions{"dimensions"};
inline constexpr Key<std::string> units{"units"};
inline constexpr Key<bool> follow{"follow"};
inline constexpr Key<std::string> precision{"precision"};
inline constexpr Key<std::string> build_options{"build_options"};
inline constexpr Key<bool> fma{"fma"};
inline constexpr Key<std::string> integrator{"integrator"};
inline constexpr Key<bool> exclude_bonded{"exclude_bonded"};
inline constexpr Key<bool> separate_overlaps{"separate_overlaps"};
inline constexpr Key<Texts> on_gpu{"on_gpu"};
} // namespace keys

namespace keys::box {
inline constexpr Key<Value> size{"box.size"};
inline constexpr Key<Vec3> lo{"box.lo"};
inline constexpr Key<Vec3> hi{"box.hi"};
inline constexpr Key<double> density{"box.density"};
inline constexpr Key<Vec3> shape{"box.shape"};
inline constexpr Key<Value> boundary{"box.boundary"};
inline constexpr Key<double> restitution{"box.restitution"};
inline constexpr Key<double> tilt{"box.tilt"};
inline constexpr Key<double> shake{"box.shake"};
inline constexpr Key<Value> shake_frequency{"box.shake_frequency"};
inline constexpr Key<double> squeeze{"box.squeeze"};
inline constexpr Key<double> squeeze_time{"box.squeeze_time"};
} // namespace keys::box

namespace keys::group {
inline constexpr GroupKey<std::int64_t> count{"count"};
inline constexpr GroupKey<std::string> layout{"layout"};
inline constexpr GroupKey<double> spacing{"spacing"};
inline constexpr GroupKey<std::int64_t> chain_length{"chain_length"};
inline constexpr GroupKey<Vec3> region_lo{"region_lo"};
inline constexpr GroupKey<Vec3> region_hi{"region_hi"};
inline constexpr GroupKey<Vec3> centre{"centre"};
inline constexpr GroupKey<double> scale{"scale"};
inline constexpr GroupKey<Vec3> axis{"axis"};
inline constexpr GroupKey<double> dispersion{"dispersion"};
inline constexpr GroupKey<Value> file{"file"};
inline constexpr GroupKey<Value> frame{"frame"};
inline constexpr GroupKey<std::string> atom_style{"atom_style"};
inline constexpr GroupKey<std::string> columns{"columns"};
inline constexpr GroupKey<Texts> thermo{"thermo"};
inline constexpr GroupKey<Value> positions{"positions"};
inline constexpr GroupKey<Value> velocities{"velocities"};
inline constexpr GroupKey<Vec3> velocity{"velocity"};
inline constexpr GroupKey<double> temperature{"temperature"};
inline constexpr GroupKey<Value> mass{"mass"};
inline constexpr GroupKey<double> total_mass{"total_mass"};
inline constexpr GroupKey<double> density{"density"};
inline constexpr GroupKey<Value> radius{"radius"};
inline constexpr GroupKey<double> radius_spread{"radius_spread"};
inline constexpr GroupKey<Texts> species{"species"};
inline constexpr GroupKey<Value> shares{"shares"};
inline constexpr GroupKey<Value> charge{"charge"};
inline constexpr GroupKey<Vec3> spin{"spin"};
} // namespace keys::group

namespace keys::kernel {
inline constexpr Key<Value> file{"kernel.file"};
inline constexpr Key<Texts> init{"kernel.init"};
inline constexpr Key<Texts> run{"kernel.run"};
inline constexpr Key<Value> global_size{"kernel.global_size"};
inline constexpr Key<Value> local_size{"kernel.local_size"};
inline constexpr Key<bool> integrate{"kernel.integrate"};
inline constexpr Key<bool> guards{"kernel.guards"};
inline constexpr Key<std::int64_t> max_iterations{"kernel.max_iterations"};
} // namespace keys::kernel

namespace keys::attach {
inline constexpr Key<Texts> position{"attach.position"};
inline constexpr Key<Texts> velocity{"attach.velocity"};
inline constexpr Key<std::string> dt{"attach.dt"};
inline constexpr Key<std::string> step_after{"attach.step_after"};
inline constexpr Key<Texts> sources{"attach.sources"};
inline constexpr Key<std::string> build_options{"attach.build_options"};
} // namespace keys::attach

namespace keys::watch {
inline constexpr Key<Value> max_speed{"watch.max_speed"};
inline constexpr Key<Texts> ignore{"watch.ignore"};
inline constexpr Key<Texts> laws{"watch.laws"};
inline constexpr Key<Texts> dismissed{"watch.dismissed"};
inline constexpr Key<std::string> stop_when{"watch.stop_when"};
inline constexpr Key<bool> lost{"watch.lost"};
} // namespace keys::watch

namespace keys::measure {
inline constexpr Key<std::int64_t> bins{"measure.bins"};
inline constexpr Key<Value> neighbours_within{"measure.neighbours_within"};
inline constexpr Key<Value> rdf_range{"measure.rdf_range"};
} // namespace keys::measure

namespace keys::history {
inline constexpr Key<Value> megabytes{"history.megabytes"};
} // namespace keys::history

namespace keys::view {
inline constexpr Key<Value> color_min{"view.color_min"};
inline constexpr Key<Value> color_max{"view.color_max"};
inline constexpr Key<double> size{"view.size"};
inline constexpr Key<double> slice_at{"view.slice_at"};
inline constexpr Key<double> slice_depth{"view.slice_depth"};
inline constexpr Key<std::int64_t> trails{"view.trails"};
inline constexpr Key<std::string> trail_species{"view.trail_species"};
inline constexpr Key<Value> pace{"view.pace"};
inline constexpr Key<double> yaw{"view.yaw"};
inline constexpr Key<double> pitch{"view.pitch"};
inline constexpr Key<double> zoom{"view.zoom"};
inline constexpr Key<Vec3> target{"view.target"};
inline constexpr Key<std::string> color_by{"view.color_by"};
inline constexpr Key<std::string> colormap{"view.colormap"};
inline constexpr Key<std::string> slice{"view.slice"};
inline constexpr Key<std::string> background{"view.background"};
inline constexpr Key<std::string> projection{"view.projection"};
inline constexpr Key<bool> arrows{"view.arrows"};
inline constexpr Key<bool> ties{"view.ties"};
inline constexpr Key<bool> occlusion{"view.occlusion"};
inline constexpr Key<bool> box{"view.box"};
inline constexpr Key<bool> axes{"view.axes"};
inline constexpr Key<bool> scale_bar{"view.scale_bar"};
inline constexpr Key<bool> legend{"view.legend"};
inline constexpr Key<bool> step_label{"view.step_label"};
inline constexpr Key<bool> caption{"view.caption"};
inline constexpr Key<std::string> plot{"view.plot"};
inline constexpr Key<Texts> plots{"view.plots"};
inline constexpr Key<std::string> plot_axis{"view.plot_axis"};
inline constexpr Key<std::string> show{"view.show"};
inline constexpr Key<std::string> style{"view.style"};
inline constexpr Key<bool> shadows{"view.shadows"};
inline constexpr Key<std::string> label{"view.label"};
inline constexpr Key<Texts> sliders{"view.sliders"};
} // namespace keys::view

namespace keys::record {
inline constexpr Key<std::int64_t> fps{"record.fps"};
inline constexpr Key<std::int64_t> every{"record.every"};
inline constexpr Key<double> turntable{"record.turntable"};
inline constexpr Key<bool> plots{"record.plots"};
inline constexpr Key<double> hold{"record.hold"};
} // namespace keys::record

} // namespace nanscope
