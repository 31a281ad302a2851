// A report, a trace or a page: it gets its name only when it is whole.
#pragma once

#include <fstream>
#include <optional>

#include "job/staged_file.hpp"

namespace onepath::cli {

class OutputFile {
 public:
  // Throws a UsageError. Open it before any work, so that a long run does not end on that.
  explicit OutputFile(std::filesystem::path path);

  std::ostream& stream() { return stream_; }
  void commit();

 private:
  void check() const;

  std::filesystem::path path_;
  std::optional<core::StagedFile> staged_;
  std::ofstream stream_;
};

}  // namespace onepath::cli
