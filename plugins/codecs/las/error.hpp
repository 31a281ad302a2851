// The LAS codec fails as the others do.
#pragma once

#include "files/fail.hpp"

namespace onepath::las {

using codec::Error;
using codec::fail;

}  // namespace onepath::las
