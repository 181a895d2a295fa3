#include "sim/engine/user_link.h"

#include "sim/engine/link_source.h"

#include <algorithm>
#include <cmath>

namespace nanscope {

UserLink::UserLink(State& state, Watch& watch, std::unique_ptr<UserKernels> kernels, bool forces_only)
    : state_(state), watch_(watch), kernels_(std::move(kernels)), forces_only_(forces_only),
      found_forces_(forces_only ? state.field("the kernels' forces") : state.force), import_items_(state.count()) {
    const Program program(state.queue().context(), state.source("link.cl", link_definitions(kernels_->plan())));
    export_ = program.kernel("export_state");
    import_ = program.kernel("import_state");
    for (const Storage& storage : kernels_->plan().storages) {
        spares_.emplace_back(state.queue().context(), "a spare copy", storage.written ? storage.bytes() : 0);
        import_items_ = std::max(import_items_, std::min<std::size_t>(storage.bytes() / 16, 1 << 18));
    }
    if (forces_only)
        state.queue().fill(found_forces_, 0);
}

void UserLink::bind_buffers(Kernel& kernel, unsigned first) const {
    for (std::size_t i = 0; i < spares_.size(); ++i)
        first = kernel.set_from(first, kernels_->buffers()[i], spares_[i], cl_ulong{kernels_->buffers()[i].bytes()});
}

void UserLink::queue_export(Give give) {
    bind_buffers(export_, export_.set_from(0, give, state_.count(), state_.position, state_.velocity, state_.force,
                                           state_.index));
    state_.launch(export_);
}

void UserLink::queue_import(cl_uint step_in_batch, Take take) {
    bind_buffers(import_, import_.set_from(0, step_in_batch, take, state_.count(), state_.world, watch_.latch,
                                           watch_.fault_counts, kernels_->guard_log(), state_.position, state_.previous,
                                           state_.velocity, state_.force, state_.origin, state_.index, found_forces_));
    state_.queue().launch(import_, import_items_, state_.group_size());
}

std::optional<KernelStop> UserLink::start() {
    queue_export(Give::CopiesToo);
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
                state_.queue().fill(kernels_->buffers()[i], 0);
        queue_export(Give::WithoutForces);
    }
    kernels_->queue_step(step_in_batch, moment, watch_.latch);
    queue_import(step_in_batch, forces_only_ ? Take::Forces : Take::State);
}

std::optional<KernelStop> UserLink::recover() {
    for (std::size_t i = 0; i < spares_.size(); ++i)
        state_.queue().copy(spares_[i], kernels_->buffers()[i], spares_[i].bytes());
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

void UserLink::find_bad_elements(Fault& fault) const {
    if (kernels_->plan().holds_state())
        return;
    for (const std::string& name : kernels_->plan().info.buffers) {
        const Array array = kernels_->read(name, SIZE_MAX).value();
        const std::vector<Member> scalars = array.type.scalars();
        std::int64_t count = 0;
        for (std::size_t element = 0; element < array.length(); ++element) {
            const auto is_bad = [&](const Member& scalar) {
                return !std::isfinite(as_number(array.at(element, scalar)).value());
            };
            if (std::ranges::any_of(scalars, is_bad) && ++count <= static_cast<std::int64_t>(Fault::most_offenders))
                fault.elements.push_back(static_cast<std::int64_t>(element));
        }
        if (count > 0) {
            fault.buffer = name;
            fault.count = count;
            return;
        }
    }
}

std::vector<DeviceArray> UserLink::arrays() const {
    std::vector<DeviceArray> all;
    for (std::size_t i = 0; const Storage& storage : kernels_->plan().storages) {
        std::string name = "kernel." + (storage.names.empty() ? "" : storage.names[0]);
        while (std::ranges::count(all, name, &DeviceArray::name) > 0)
            name += '\'';
        all.push_back({name, storage.type, kernels_->buffers()[i++]});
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
    queue_measurement();
}

} // namespace nanscope
