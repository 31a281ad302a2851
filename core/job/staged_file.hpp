// An output that gets its name only when it is whole.
#pragma once

#include <filesystem>

namespace onepath::core {

// It holds a lock on its temporary file, by which other runs tell it from a dead run's.
class StagedFile {
 public:
  explicit StagedFile(std::filesystem::path path);  // makes the folder, and an empty temporary file
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();  // removes the temporary file, unless it was committed

  const std::filesystem::path& path() const { return path_; }
  const std::filesystem::path& temporary_path() const { return temporary_; }
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
};

// The same for many files, which share one lock: a temporary folder, removed with all that is left.
class StagingFolder {
 public:
  explicit StagingFolder(const std::filesystem::path& parent);
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;
  ~StagingFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int descriptor_;
};

bool is_taken(const std::filesystem::path& path);
// Found only by the rename, a folder in an output's place would leave the job's others behind.
void refuse_folder(const std::filesystem::path& output);
[[noreturn]] void cannot_write(const std::filesystem::path& path, const std::error_code& cause);

// Removes the temporary files in `folder` that no live run holds.
void remove_abandoned_files(const std::filesystem::path& folder);

}  // namespace onepath::core
