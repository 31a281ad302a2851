// Writes an .npz file, a member at a time.
#pragma once

#include "files/appender.hpp"
#include "npz/directory.hpp"

namespace onepath::codec::npz {

class Writer {
 public:
  Writer(const std::string& path, bool compress, ParallelFor parallel_for)
      : file_(path), compress_(compress), parallel_for_(std::move(parallel_for)) {}

  // `fill` hands the member's bytes to the sink, from the calling thread.
  void add(const std::string& name, const std::function<void(const Sink&)>& fill);
  void close();

 private:
  void append_to_file(ByteView bytes);
  void append_deflated(ByteView bytes);

  OutputFile file_;
  bool compress_;
  ParallelFor parallel_for_;
  std::vector<Member> members_;
  std::uint64_t end_ = 0;
};

}  // namespace onepath::codec::npz
