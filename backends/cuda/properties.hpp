// What `onepath devices` shows of a GPU.
#pragma once

#include <onepath/sdk/backend.hpp>

namespace onepath::cuda {

void describe(std::int32_t device, onepath_property_sink* sink, void* context);

}  // namespace onepath::cuda
