#include "run_list.hpp"

#include "errors.hpp"
#include "report/history.hpp"
#include "report/json_writer.hpp"

namespace onepath::dashboard {
namespace {

namespace fs = std::filesystem;

// As RunInBrief in web/types.d.ts.
struct Brief {
  static void fields(auto& self, auto& visit) {
    const core::Summary& summary = self.entry.summary;
    visit("name", self.name, "");
    visit("state", self.entry.state, "");
    visit("planned_jobs", self.entry.planned_jobs, "");
    visit("done_pct", self.entry.done_pct, "");
    visit("pipeline", summary.pipeline, "");
    visit("started", summary.started, "");
    visit("host", summary.host.name, "");
    visit("wall_ms", summary.wall_ms, "");
    visit("totals", summary.totals, "");
    visit("recommendations", summary.recommendations.size(), "");
  }

  const std::string& name;
  const core::HistoryEntry& entry;
};

std::string problem_json(const std::string& name, const std::string& cause) {
  return core::to_json_line(std::map<std::string, std::string>{{"name", name}, {"cause", cause}});
}

}  // namespace

RunList::Known RunList::look_at(const std::string& name, fs::file_time_type changed) const {
  try {
    const core::HistoryEntry entry = core::read_history_entry(folder_ / name);
    const bool is_live = entry.state == core::RunState::running;
    return {changed, is_live ? Known::Kind::live : Known::Kind::ended,
            core::to_json_line(Brief{name, entry})};
  } catch (const std::exception& error) {
    return {changed, Known::Kind::damaged, problem_json(name, error.what())};
  }
}

void RunList::refresh() {
  decltype(known_) found;
  std::error_code failure;
  for (fs::directory_iterator file(folder_, failure), end; !failure && file != end;
       file.increment(failure)) {
    const std::string name = file->path().filename();
    if (!core::is_history_name(name)) continue;
    std::error_code unknown;
    const fs::file_time_type changed = file->last_write_time(unknown);
    auto before = known_.extract(name);
    const bool is_current =
        before && before.mapped().changed == changed && before.mapped().kind == Known::Kind::ended;
    found[name] = is_current ? std::move(before.mapped()) : look_at(name, changed);
  }
  known_ = std::move(found);
  const bool is_fine = !failure || failure == std::errc::no_such_file_or_directory;  // no run yet
  folder_problem_ = is_fine ? "" : problem_json(folder_, failure.message());
}

std::string RunList::overview() {
  constexpr std::size_t most_listed = 1000;
  const std::lock_guard lock(mutex_);
  refresh();
  std::vector<std::string_view> runs;
  std::vector<std::string_view> problems;
  if (!folder_problem_.empty()) problems.emplace_back(folder_problem_);
  std::size_t unlisted = 0;
  for (const auto& [name, known] : known_) {
    auto& list = known.kind == Known::Kind::damaged ? problems : runs;
    if (list.size() < most_listed || known.kind == Known::Kind::live) {
      list.emplace_back(known.json);
    } else {
      ++unlisted;
    }
  }
  return fmt::format(R"({{"folder":{},"runs":[{}],"problems":[{}],"unlisted":{}}})",
                     core::to_json_line(folder_.string()), fmt::join(runs, ","),
                     fmt::join(problems, ","), unlisted);
}

std::optional<std::string> RunList::entry(const std::string& name) const {
  std::error_code unknown;
  if (!core::is_history_name(name) || !fs::exists(folder_ / name, unknown)) return std::nullopt;
  return core::to_json_line(core::read_history_entry(folder_ / name));
}

}  // namespace onepath::dashboard
