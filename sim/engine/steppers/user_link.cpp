#include "sim/engine/steppers/user_link.h"

#include "sim/engine/array_watch.h"
#include "sim/engine/steppers/link_source.h"

#include <algorithm>

namespace nanscope {

UserLink::UserLink(State& state, Watch& watch, std::unique_ptr<UserKernels> kernels, const Scene& scene)
    : state_(state), watch_(watch), kernels_(std::move(kernels)), forces_only_(uses_builtin_integrator(scene)),
      found_forces_(forces_only_ ? state.field("the kernels' forces") : state.force), import_items_(state.count()) {
    build(ignored_by_watch(scene));
    for (const Storage& storage : kernels_->plan().storages) {
        spares_.emplace_back(state.queue().context(), "a spare copy", storage.written ? storage.bytes() : 0);
        import_items_ = std::max(import_items_, std::min<std::size_t>(storage.bytes() / 16, 1 << 18));
    }
    if (forces_only_)
        state.queue().fill(found_forces_, 0);
}

void UserLink::build(const Texts& ignored) {
    WatchPlan watched = plan_watch(kernels_->plan(), ignored);
    const Program program(state_.queue().context(), state_.source("link.cl", link_macros(kernels_->plan(), watched)));
    Buffer infinities(state_.queue().context(), "the flags for Inf", watched.buffers.size() * sizeof(cl_uint));
    state_.queue().fill(infinities, 0);
    export_ = program.kernel("export_state");
    import_ = program.kernel("import_state");
    in_place_.reset();
    infinities_ = std::move(infinities);
    watched_ = std::move(watched);
    ignored_ = ignored;
}

void UserLink::adopt(const Scene& scene) {
    kernels_->adopt(scene);
    if (const Texts ignored = ignored_by_watch(scene); ignored != ignored_)
        build(ignored);
}

void UserLink::bind_buffers(Kernel& kernel, unsigned first) const {
    for (std::size_t i = 0; i < spares_.size(); ++i)
        first = kernel.set_from(first, kernels_->buffer_of(i), spares_[i], cl_ulong{kernels_->buffer_of(i).bytes()});
}

void UserLink::queue_export(Give give) {
    bind_buffers(export_, export_.set_from(0, give, state_.count(), state_.position, state_.velocity, state_.force,
                                           state_.index));
    state_.launch(export_);
}

cl_uint UserLink::unreported_infinities() const {
    // The last bit stands for all further buffers.
    cl_uint bits = 0;
    for (std::size_t number = 0; number < watched_.buffers.size(); ++number)
        if (!infinite_storages_.contains(watched_.buffers[number].storage))
            bits |= 1U << std::min<std::size_t>(number, 31);
    return bits;
}

void UserLink::queue_import(cl_uint step_in_batch, Take take) {
    bind_buffers(import_, import_.set_from(0, step_in_batch, take, state_.count(), state_.world, watch_.latch,
                                           watch_.fault_counts, kernels_->guard_log(), unreported_infinities(),
                                           infinities_, state_.position, state_.previous, state_.velocity, state_.force,
                                           state_.origin, state_.index, found_forces_));
    state_.queue().launch(import_, import_items_, state_.group_size());
}

std::optional<KernelStop> UserLink::start() {
    queue_export(Give::CopiesToo);
    kernels_->overrule_fields();
    queue_measurement();
    watch_.release();
    kernels_->queue_init(watch_.latch);
    queue_import(0, Take::State);
    if (forces_only_)
        queue_step(0, {});
    watch_.release();
    return recover();
}

void UserLink::take_over(const UserLink& older) {
    Queue& queue = state_.queue();
    queue_export(Give::CopiesToo);
    kernels_->inherit(*older.kernels_);
    if (forces_only_)
        queue.copy(older.found_forces_, found_forces_, found_forces_.bytes());
    queue_measurement();
    watch_.release();
}

void UserLink::queue_edited_state() {
    if (forces_only_)
        return;
    queue_export(Give::State);
    queue_measurement();
}

void UserLink::queue_step(cl_uint step_in_batch, const Moment& moment) {
    if (forces_only_) {
        const std::vector<Storage>& storages = kernels_->plan().storages;
        // The w of a force is cleared too; a struct's other members are not.
        for (std::size_t i = 0; i < storages.size(); ++i)
            if (storages[i].holds_state() && !storages[i].type.is_struct() &&
                storages[i].fields[0].quantity == Quantity::Force)
                state_.queue().fill(kernels_->buffer_of(i), 0);
        queue_export(Give::WithoutForces);
    }
    kernels_->queue_step(step_in_batch, moment, watch_.latch);
    queue_import(step_in_batch, forces_only_ ? Take::Forces : Take::State);
}

bool UserLink::suits_stretches() const {
    // Below this, building three more kernels takes longer than they save in a usual run.
    constexpr cl_uint fewest_particles = 1 << 14;
    return state_.count() >= fewest_particles && !tracer() && info().source.text.find("printf") == std::string::npos;
}

UserLink::InPlace UserLink::build_in_place() const {
    const Program program(state_.queue().context(),
                          state_.source("in_place.cl", link_macros(kernels_->plan(), watched_)));
    return {program.kernel("begin_stretch"), program.kernel("watch_in_place"), program.kernel("end_stretch"),
            state_.field("origins and masses"), state_.per_particle("rough places", sizeof(cl_uint))};
}

void UserLink::queue_stretch(std::span<const Moment> moments) {
    if (!in_place_)
        in_place_ = build_in_place();
    auto& [begin, watch, end, ledger, rough_places] = *in_place_;
    const State& s = state_;
    s.launch(begin.with(s.count(), s.world, s.position, s.velocity, s.origin, ledger, rough_places));
    const unsigned first_buffer =
        watch.set_from(1, s.count(), s.world, watch_.latch, watch_.fault_counts, kernels_->guard_log(),
                       unreported_infinities(), infinities_, watch_.ring, s.position, s.velocity, ledger, rough_places);
    cl_uint step = 0;
    const auto queue_end = [&, &end = end, &ledger = ledger](cl_uint takes_all) {
        bind_buffers(end, end.set_from(0, step, takes_all, s.count(), watch_.latch, ledger, s.position, s.previous,
                                       s.velocity, s.force, s.origin));
        s.launch(end);
    };
    for (const Moment& moment : moments) {
        if (&moment == &moments.back())
            queue_end(0);
        kernels_->queue_step(step, moment, watch_.latch);
        watch.set(0, step++);
        bind_buffers(watch, first_buffer);
        s.launch(watch);
    }
    queue_end(1);
    queue_import(step, Take::Nothing);
}

std::optional<KernelStop> UserLink::recover() {
    for (std::size_t i = 0; i < spares_.size(); ++i)
        state_.queue().copy(spares_[i], kernels_->buffer_of(i), spares_[i].bytes());
    KernelStop stop;
    std::optional<Fault> fault = kernels_->take_fault(stop.indices);
    if (!fault)
        return std::nullopt;
    stop.fault = *fault;
    // A work-item stands for a particle only in a launch along one axis.
    const bool one_axis = fault->kernel.value().work_item.size() == 1;
    std::erase_if(stop.indices, [&](std::size_t item) { return !one_axis || item >= state_.count(); });
    return stop;
}

std::optional<KernelStop> UserLink::find_nans() const {
    std::optional<KernelStop> found;
    for (const auto& [number, parts] : watched_.buffers) {
        const Storage& storage = kernels_->plan().storages[number];
        const std::string& name = parts[0].name;
        add_bad_elements(found,
                         {name.substr(0, name.find('.')), storage.type,
                          state_.queue().read<std::byte>(kernels_->buffer_of(number), storage.bytes())},
                         parts, state_.count(), watched_.stops_at_infinity);
    }
    return found;
}

void UserLink::collect_infinities() {
    for (std::size_t number = 0;
         const cl_uint flag : state_.queue().read<cl_uint>(infinities_, watched_.buffers.size()))
        if (const std::size_t storage = watched_.buffers[number++].storage; flag != 0)
            infinite_storages_.insert(storage);
}

Texts UserLink::warnings() const {
    Texts all = kernels_->plan().info.warnings;
    for (const std::size_t storage : infinite_storages_)
        all.push_back(infinity_note(kernels_->plan().storages[storage].names.at(0)));
    return all;
}

std::vector<Field> UserLink::fields() const {
    std::vector<Field> all;
    for (const Storage& storage : kernels_->plan().storages)
        if (!storage.names.empty())
            all.push_back(
                {storage.names[0], storage.type, "", storage.length == state_.count(), Field::Source::Kernel});
    return all;
}

DeviceView UserLink::view_of(const std::string& name, std::size_t length) const {
    const std::optional<std::size_t> storage = kernels_->plan().current_storage_of(name);
    return storage && kernels_->plan().storages[*storage].length >= length ? DeviceView{&kernels_->buffer_of(*storage)}
                                                                           : DeviceView();
}

std::vector<DeviceArray> UserLink::arrays() const {
    std::vector<DeviceArray> all;
    for (std::size_t i = 0; const Storage& storage : kernels_->plan().storages) {
        std::string name = "kernel." + (storage.names.empty() ? "" : storage.names[0]);
        while (std::ranges::count(all, name, &DeviceArray::name) > 0)
            name += '\'';
        all.push_back({name, storage.type, kernels_->buffer_of(i++)});
    }
    if (forces_only_)
        all.push_back({"found_force", state_.field_type(), found_forces_});
    return all;
}

void UserLink::save(Checkpoint& checkpoint) const {
    for (const DeviceArray& array : arrays())
        checkpoint.arrays.push_back(copy_of(state_.queue(), array));
}

void UserLink::restore(const Checkpoint& checkpoint, bool edited) {
    const std::vector<Storage>& storages = kernels_->plan().storages;
    for (std::size_t i = 0; const DeviceArray& array : arrays()) {
        // The scene, not the checkpoint, has the say on values that are passed behind a pointer.
        const bool is_parameter = i < storages.size() && !storages[i].values.empty() && !storages[i].written;
        if (!is_parameter)
            state_.queue().copy(checkpoint.find(array.name)->buffer, array.buffer, array.buffer.bytes());
        ++i;
    }
    if (edited && !forces_only_)
        queue_export(Give::State);
}

} // namespace nanscope
