// Gives a column of any type the one that LAS prescribes for its name.
#pragma once

#include <onepath/sdk.hpp>

#include <optional>

#include "las/envelope.hpp"

namespace onepath::points::writing {

// Nothing if a value would change, except that colours become 16-bit.
std::optional<las::Bytes> as_standard_values(const Value& cloud, const las::Field& field);

}  // namespace onepath::points::writing
