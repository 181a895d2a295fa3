#include "app/cli/json.h"

namespace nanscope {

Json json_number(double number) {
    if (std::isfinite(number))
        return number;
    return std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf";
}

Json json_value(const Value& value) {
    return std::visit(
        []<class T>(const T& held) -> Json {
            if constexpr (std::is_same_v<T, double>) {
                return json_number(held);
            } else if constexpr (std::is_same_v<T, Numbers>) {
                Json list = Json::array();
                for (const double number : held)
                    list.push_back(json_number(number));
                return list;
            } else if constexpr (std::is_same_v<T, Vectors>) {
                Json list = Json::array();
                for (const Vec3& vector : held)
                    list.push_back(json_value(Numbers{vector.x, vector.y, vector.z}));
                return list;
            } else {
                return held;
            }
        },
        value);
}

std::string json_text(Json report) {
    report["version"] = NANSCOPE_VERSION;
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace nanscope
