#include "report/history.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <random>

#include "pipeline/json_file.hpp"
#include "report/json_reader.hpp"
#include "report/json_writer.hpp"
#include "report/recorder.hpp"
#include "report/report_reader.hpp"

namespace onepath::core {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view name_pattern = "run-00000000T000000.000Z-00000000.json";  // 0: a digit
constexpr std::uintmax_t most_bytes = 16 << 20;

std::string new_name() {
  std::string time = timestamp(std::chrono::system_clock::now());
  std::erase_if(time, [](char c) { return c == '-' || c == ':'; });
  return fmt::format("run-{}-{:08x}.json", time, std::random_device()());
}

bool is_locked(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool is_held = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  struct stat status {};
  const bool was_replaced = fstat(descriptor, &status) == 0 && status.st_nlink == 0;
  close(descriptor);
  return is_held || was_replaced;
}

// Locks may not reach across a network, so another machine's run counts while it keeps storing.
bool is_alive_elsewhere(const fs::path& file, const HistoryEntry& entry) {
  std::error_code unknown;
  const auto age = fs::file_time_type::clock::now() - fs::last_write_time(file, unknown);
  return entry.summary.host.name != host_name() && !unknown && age < 30 * HistoryWriter::interval;
}

}  // namespace

HistoryWriter::HistoryWriter(const fs::path& folder) : file_(folder / new_name()) {
  remove_abandoned_files(folder);
}

void HistoryWriter::store(const HistoryEntry& entry) {
  std::string text = fmt::format(R"({{"version":{})", history_version);
  JsonWriter(text).write_members(entry, true);
  auto staged = std::make_unique<StagedFile>(file_);
  std::ofstream out(staged->temporary_path(), std::ios::binary);
  out << text << "}\n";
  out.close();
  if (!out) {
    throw Error(
        fmt::format("cannot write {}: {}", file_.string(), std::generic_category().message(errno)));
  }
  staged->commit();
  stored_ = std::move(staged);
}

bool is_history_name(std::string_view file_name) {
  return std::equal(file_name.begin(), file_name.end(), name_pattern.begin(), name_pattern.end(),
                    [](unsigned char found, unsigned char wanted) {
                      return wanted == '0' ? std::isxdigit(found) != 0 : found == wanted;
                    });
}

// The lock is tried first: a run that ends in between has by then stored its last state.
HistoryEntry read_history_entry(const fs::path& file) {
  std::error_code unknown;
  if (!fs::is_regular_file(fs::symlink_status(file, unknown)))
    throw UsageError("it is not a regular file");
  if (fs::file_size(file, unknown) > most_bytes) throw UsageError("it is too large for an entry");
  const bool was_locked = is_locked(file);
  const Json document = read_json_file(file);
  require_version(document, history_version, "history entry");
  HistoryEntry entry;
  try {
    JsonReader::read(document, entry);
  } catch (const Misfit& misfit) {
    throw UsageError(fmt::format("the entry is damaged: {}", misfit.what()));
  }
  if (entry.state == RunState::running && !was_locked && !is_alive_elsewhere(file, entry))
    entry.state = RunState::killed;
  return entry;
}

}  // namespace onepath::core
