// Streams and events for a backend that has none, because it does all work at once.
#pragma once

#include <onepath/abi.h>

namespace onepath::core {

void lend_prompt_streams(onepath_backend& table);

}  // namespace onepath::core
