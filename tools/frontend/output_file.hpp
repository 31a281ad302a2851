// A report, a trace or a page: it gets its name only when it is whole.
#pragma once

#include <fstream>
#include <optional>

#include "job/staged_file.hpp"

namespace onepath::frontend {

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

// Whether writing there would lose something other than an earlier file with that `head`.
bool holds_other_content(const std::filesystem::path& file, std::string_view head);

}  // namespace onepath::frontend
