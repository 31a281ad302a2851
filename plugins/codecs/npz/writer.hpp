// Writes a ZIP archive of .npy members. The same members always give the same bytes.
#pragma once

#include <memory>

#include "files/appender.hpp"

namespace onepath::codec::npz {

class Writer {
 public:
  Writer(const std::string& path, bool compress);

  // `fill` hands the member's bytes to the sink. There are about `size` of them.
  void add(const std::string& name, std::uint64_t size,
           const std::function<void(const Sink&)>& fill);
  void close();

 private:
  std::unique_ptr<void, int (*)(void*)> archive_;
  bool compress_;
};

}  // namespace onepath::codec::npz
