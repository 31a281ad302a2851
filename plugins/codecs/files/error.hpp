// What the codecs throw.
#pragma once

#include <stdexcept>

namespace onepath::codec {

// The message is one line that names the cause. It leaves out the file name, which callers add.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace onepath::codec
