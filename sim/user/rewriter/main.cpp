// Reads OpenCL C on standard input, with compiler options as its arguments. Writes one JSON object: the kernels'
// signatures and the source with guards, or a refusal.
#include "sim/user/rewriter/guard_writer.h"
#include "sim/user/rewriter/signatures.h"

#include <iostream>
#include <iterator>

namespace nanscope::rewriter {
namespace {

namespace json = llvm::json;

json::Array describe_places(const std::vector<Place>& places) {
    json::Array list;
    for (const Place& place : places)
        list.push_back(describe_place(place));
    return list;
}

void rewrite(const std::string& source, const std::vector<std::string>& options, json::Object& answer) {
    const Unit unit(source, options);
    const PointerUses uses(unit);
    answer["kernels"] = describe_kernels(unit, uses);
    const Guarded guarded = GuardWriter(unit, uses).write();
    json::Array regions;
    for (const Region& region : guarded.regions)
        regions.push_back(
            json::Object{{"name", region.name}, {"element_size", region.element_size}, {"length", region.length}});
    answer["guarded"] = json::isUTF8(guarded.text) ? guarded.text : json::fixUTF8(guarded.text);
    answer["sites"] = describe_places(guarded.sites);
    answer["regions"] = std::move(regions);
    answer["unchecked"] = describe_places(guarded.unchecked);
}

} // namespace
} // namespace nanscope::rewriter

int main(int argc, char** argv) {
    using namespace nanscope::rewriter;
    llvm::json::Object answer;
    const auto refuse = [&](const char* cause, const Place& place) {
        answer["refusal"] = llvm::json::Object{{"cause", std::string(cause)}, {"place", describe_place(place)}};
    };
    try {
        rewrite({std::istreambuf_iterator<char>(std::cin), {}}, {argv + 1, argv + argc}, answer);
    } catch (const Refusal& refusal) {
        refuse(refusal.what(), refusal.place);
    } catch (const std::exception& error) {
        refuse(error.what(), {});
    }
    llvm::outs() << llvm::json::Value(std::move(answer));
}
