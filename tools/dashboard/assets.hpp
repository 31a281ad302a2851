// The files in web/, as CMakeLists.txt joins them.
#pragma once

#include <string_view>

namespace onepath::dashboard::assets {

extern const std::string_view style;
extern const std::string_view report_script;
extern const std::string_view dashboard_script;
extern const std::string_view dashboard_html;

}  // namespace onepath::dashboard::assets
