#include "sim/user/runtime/guard_log.h"

#include "kernels/instrument/guard_layout.h"
#include "sim/base/text.h"
#include "sim/user/runtime/prints.h"

#include <algorithm>

namespace nanscope {
namespace {

static_assert(NSG_REPORTS + NSG_REPORT_WORDS * NSG_MOST_REPORTS <= NSG_PRINT_START && NSG_PRINT_LOST < NSG_HARMLESS,
              "a stray access must spoil no report");
static_assert(NSG_ENDLESS + 1 == 1U << NSG_REGION_BITS, "it also serves as the mask of a region");

constexpr cl_uint none = ~cl_uint{0};

std::int64_t floor_divided(std::int64_t a, std::int64_t b) {
    return a / b - (a % b < 0 ? 1 : 0);
}

void write_words(Queue& queue, const Buffer& buffer, std::size_t first, const std::vector<cl_uint>& words) {
    queue.write_bytes(buffer, first * sizeof(cl_uint), std::as_bytes(std::span(words)));
}

void describe_overrun(KernelFault& fault, const GuardMap::Region& region, std::int64_t offset, bool is_index,
                      const LaunchCommand& launch, const KernelSignature& kernel) {
    fault.buffer = region.name;
    std::int64_t element_size = region.element_size;
    fault.length = region.length;
    for (std::size_t number = 0; region.length < 0 && number < launch.arguments.size(); ++number)
        if (const Argument& argument = kernel.arguments[number]; argument.name == region.name) {
            element_size = static_cast<std::int64_t>(argument.type.size);
            fault.length = static_cast<std::int64_t>(launch.arguments[number].view.bytes) / element_size;
        }
    fault.index = is_index ? offset : floor_divided(offset, element_size);
    // A wide access such as vload4 can begin inside the buffer.
    if (fault.index >= 0)
        fault.index = std::max(fault.index, fault.length);
}

} // namespace

GuardLog::GuardLog(Queue& queue, std::size_t most_work_items) : queue_(queue) {
    make_room_for(most_work_items);
}

void GuardLog::make_room_for(std::size_t work_items) {
    if (const std::size_t bytes = (NSG_ITEM_BITS + work_items / 32 + 1 + print_words_) * sizeof(cl_uint);
        bytes > buffer_.bytes()) {
        buffer_ = Buffer(queue_.context(), "the guards' log", bytes);
        clear();
    }
}

void GuardLog::clear() {
    queue_.fill(buffer_, 0);
    queue_.write(buffer_, std::vector<cl_uint>{none, none, none});
    if (print_words_ > 0)
        write_words(queue_, buffer_, NSG_PRINT_START, {static_cast<cl_uint>(print_start())});
}

void GuardLog::make_room_for_prints() {
    const std::size_t work_items = (print_start() - NSG_ITEM_BITS) * 32;
    print_words_ = NSG_PRINT_ROOM;
    make_room_for(work_items);
}

std::string GuardLog::take_printed(const GuardMap& map) {
    const std::vector<cl_uint> head = queue_.read<cl_uint>(buffer_, NSG_PRINT_LOST + 1);
    const std::size_t used = std::min<std::size_t>(head[NSG_PRINT_USED], print_words_);
    if (used == 0)
        return {};
    const std::vector<cl_uint> log = queue_.read<cl_uint>(buffer_, print_start() + used);
    write_words(queue_, buffer_, print_start(), std::vector<cl_uint>(used));
    write_words(queue_, buffer_, NSG_PRINT_USED, {0, 0});
    const std::string text = printed_text(std::span(log).subspan(print_start()), map.prints);
    return head[NSG_PRINT_LOST] == 0
               ? text
               : text + "[" + counted(head[NSG_PRINT_LOST], "more call") + " of printf found no room in this step]\n";
}

std::optional<cl_uint> GuardLog::first_bad_launch() const {
    const cl_uint number = queue_.read<cl_uint>(buffer_, 1)[NSG_FIRST_LAUNCH];
    return number == none ? std::nullopt : std::optional(number);
}

Fault GuardLog::take_fault(const LaunchCommand& launch, const KernelSignature& kernel, const GuardMap& map,
                           std::vector<std::size_t>& work_items) {
    const std::vector<cl_uint> log = queue_.read<cl_uint>(buffer_, buffer_.bytes() / sizeof(cl_uint));
    clear();

    const cl_uint* report = &log[NSG_REPORTS];
    for (std::size_t i = 0; i < std::min<std::size_t>(log[NSG_REPORT_COUNT], NSG_MOST_REPORTS); ++i)
        if (log[NSG_REPORTS + NSG_REPORT_WORDS * i + NSG_REPORT_ITEM] < report[NSG_REPORT_ITEM])
            report = &log[NSG_REPORTS + NSG_REPORT_WORDS * i];
    const cl_uint region = report[NSG_REPORT_CULPRIT] & NSG_ENDLESS;

    const auto [nx, ny, nz] = launch.size.global;
    KernelFault detail{.kernel = kernel.name,
                       .where = map.sites.at((report[NSG_REPORT_CULPRIT] & ~NSG_BY_INDEX) >> NSG_REGION_BITS),
                       .work_item = {report[NSG_REPORT_ITEM] % nx, report[NSG_REPORT_ITEM] / nx % ny,
                                     report[NSG_REPORT_ITEM] / nx / ny}};
    detail.launch_size = launch.size.work_items();
    detail.work_item.resize(launch.size.dimensions);
    work_items.clear();
    if (region == NSG_ENDLESS) {
        work_items.push_back(report[NSG_REPORT_ITEM]);
    } else {
        if (region != 0 && region != NSG_ASSERTION)
            describe_overrun(detail, map.regions.at(region),
                             static_cast<std::int64_t>(report[NSG_REPORT_OFFSET] |
                                                       std::uint64_t{report[NSG_REPORT_OFFSET + 1]} << 32),
                             (report[NSG_REPORT_CULPRIT] & NSG_BY_INDEX) != 0, launch, kernel);
        for (std::size_t item = 0; item < launch.size.end_of_items(); ++item)
            if (log[NSG_ITEM_BITS + item / 32] >> item % 32 & 1)
                work_items.push_back(item);
    }
    return Fault{.kind = region == NSG_ENDLESS     ? FaultKind::Timeout
                         : region == NSG_ASSERTION ? FaultKind::Assertion
                                                   : FaultKind::OutOfBounds,
                 .count = std::ssize(work_items),
                 .kernel = detail};
}

} // namespace nanscope
