// The message for a misspelt name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace onepath::core {

// "unknown WHAT 'NAME'; did you mean 'NEAREST'?", by edit distance.
std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string>& known);

}  // namespace onepath::core
