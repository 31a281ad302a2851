// The parameters `delimiter` and `decimal`, which array.read and array.write share.
#pragma once

#include <onepath/sdk/call.hpp>
#include <onepath/sdk/declaration.hpp>

namespace onepath::array {

// `otherwise` is a sentence on the default.
Param delimiter_param(const std::string& otherwise);
Param decimal_param(const std::string& otherwise);

std::optional<char> delimiter_of(const Call& call);  // throws for one that cannot be
std::optional<char> decimal_of(const Call& call);

}  // namespace onepath::array
