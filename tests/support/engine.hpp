// The engine with the test plugins, in this process, working in a scratch folder.
#pragma once

#include <onepath/sdk/datum.hpp>

#include <atomic>
#include <map>
#include <mutex>

#include "batch/batch.hpp"
#include "batch/jobs.hpp"
#include "errors.hpp"
#include "support/environment.hpp"
#include "support/scratch_folder.hpp"
#include "support/text_checks.hpp"

namespace onepath::test {

using Column = std::vector<double>;
using Table = std::map<std::string, Column>;

// To and from the files of table.read and table.write.
std::string to_text(const Table& table);
Table to_table(const std::string& text);

struct Outcome : core::JobRecord {
  // `step` counts all steps, the reader included.
  template <class T>
  T result(std::size_t step, const char* name) const {
    return from_datum<T>(steps.at(step).result.find(name)).value();
  }

  std::string text;  // of the first output
};

// Only one at a time can use `sim`.
class Engine : public core::Observer {
 public:
  // `sim` is the value of ONEPATH_SIM.
  explicit Engine(const std::string& sim = "",
                  std::vector<std::filesystem::path> more_plugins = {});

  // `steps` is the JSON between the brackets of the list; `params` likewise, between the braces.
  core::Pipeline pipeline(const std::string& steps, const std::string& params = "") const;
  // `document` is all of a pipeline file, but for its outer braces.
  core::Pipeline whole_pipeline(const std::string& document,
                                const core::Overrides& overrides = {}) const;

  // It lasts from batch to batch, until `settings` change.
  core::Runtime& runtime();
  void end_runtime() { runtime_.reset(); }

  // Keeps the batch's `transfers` and `copies`.
  std::vector<core::JobRecord> run_batch(const core::Pipeline& pipeline,
                                         const core::BatchRequest& request);

  // One job of table.read, `steps` and table.write, on a file that holds `input`.
  Outcome transform(const std::string& steps, const std::string& input = "x 1 2 3\n");
  // One job of just `steps`, on `input` unless that is empty. Its outputs are under out/.
  Outcome run(const std::string& steps, const std::filesystem::path& input = {});

  void on_warning(const core::Job&, const std::string& message) override;
  bool wants_to_stop() const override { return stops; }

 private:
  ScopedVariable sim_;
  ScopedVariable no_other_plugins_{"ONEPATH_PLUGIN_PATH", ""};

 public:
  ScratchFolder folder;
  core::Registry registry;
  core::Settings settings;
  std::vector<std::string> warnings;
  bool stops_on_warning = false;
  std::atomic<bool> stops = false;

  TransferStatistics transfers;
  std::vector<TrackedCopy> copies;

 private:
  std::mutex mutex_;
  core::Settings runtime_settings_;
  std::optional<core::Runtime> runtime_;
};

}  // namespace onepath::test
