// The core's side of the C interface.
#pragma once

#include <onepath/abi.h>

namespace onepath::core {

const onepath_host& host_table();

}  // namespace onepath::core
