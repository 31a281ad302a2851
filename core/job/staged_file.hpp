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
  void flush();  // to the disk; `commit` does that if it has not been done
  void commit(bool may_replace = true);

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  bool is_flushed_ = false;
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

// Else a power cut could leave a file with its final name and without its data.
void flush_file(const std::filesystem::path& temporary, const std::filesystem::path& output);
// Unless it `may_replace`, it fails if another run has got there first.
void give_name(const std::filesystem::path& temporary, const std::filesystem::path& output,
               bool may_replace);
// Makes the renames in a folder last, as far as its file system can.
void flush_names(const std::filesystem::path& folder);

// Removes the temporary files in `folder` that no live run holds.
void remove_abandoned_files(const std::filesystem::path& folder);

}  // namespace onepath::core
