// All of a report but its jobs. Its size does not grow with their number.
#pragma once

#include "report/timeline_figures.hpp"
#include "report/totals.hpp"
#include "report/transfer_figures.hpp"

namespace onepath::core {

struct HostFigures {
  static void fields(auto& self, auto& visit) {
    visit.rest_is_optional();
    visit("name", self.name, "The machine's name; in a merged report, the first one's.");
    visit("cpu", self.cpu, "Its processor, as `onepath devices` shows it.");
    visit("threads", self.threads, "The threads used, summed over merged runs.");
    visit("usable_threads", self.usable_threads,
          "Those that --threads would have taken by default.");
    visit("devices", self.devices, "The devices used.");
    visit("peak_memory_mb", self.peak_memory_mb, "The most memory that a process held.");
  }

  std::string name;
  AnyObject cpu;
  std::uint64_t threads = 1;
  std::uint64_t usable_threads = 1;
  std::vector<AnyObject> devices;
  double peak_memory_mb = 0;
};

struct SettingFigures {
  static void fields(auto& self, auto& visit) {
    visit.rest_is_optional();
    visit("backend", self.backend, "--backend");
    visit("jobs", self.jobs, "--jobs");
    visit("device_memory_mb", self.device_memory_mb, "--device-memory");
    visit("host_memory_mb", self.host_memory_mb, "--host-memory");
    visit("pinning", self.pinning, "--pinning");
    visit("tracking", self.tracking,
          "--tracking. Without it, the transfers, the device's shares and the timeline are empty.");
    visit("hot_threshold", self.hot_threshold, "--hot-threshold");
    visit("shards", self.shards, "--shard, as I/N; one for each merged run.");
  }

  std::string backend = "auto";
  std::optional<std::uint64_t> jobs;
  std::optional<double> device_memory_mb;
  std::optional<double> host_memory_mb;
  bool pinning = true;
  bool tracking = true;
  std::uint64_t hot_threshold = 3;
  std::vector<std::string> shards;
};

struct StepTotals {
  std::string label() const { return id.empty() ? op : op + " '" + id + "'"; }

  static void fields(auto& self, auto& visit) {
    visit("id", self.id, "Its id, or an empty string.");
    visit("op", self.op, "Its operator.");
    visit("phase", self.phase, "The phase that its time counts in.");
    visit("runs", self.runs, "How often it ran.");
    visit("ms", self.ms, "Its time.");
  }

  std::string id;
  std::string op;
  Phase phase = Phase::compute;
  std::uint64_t runs = 0;
  double ms = 0;
};

struct Bottleneck {
  static void fields(auto& self, auto& visit) {
    visit("phase", self.phase, R"(A phase, "cutting", or "other" for start-up and waiting.)");
    visit("step", self.step, "That phase's slowest step, or an empty string.");
    visit("wall_pct", self.wall_pct, "The share of wall_ms that it accounts for.");
  }

  std::string phase;
  std::string step;
  double wall_pct = 0;
};

struct Recommendation {
  static void fields(auto& self, auto& visit) {
    visit("id", self.id, "Its kind, for scripts.");
    visit("title", self.title, "What to do.");
    visit("evidence", self.evidence, "What the run showed.");
    visit("saving_ms", self.saving_ms, "An estimate of what it would take off wall_ms.");
    visit("remedy", self.remedy, "The option or the edit that applies it.");
  }

  std::string id;
  std::string title;
  std::string evidence;
  double saving_ms = 0;
  std::string remedy;
};

struct JobInBrief {
  static void fields(auto& self, auto& visit) {
    visit("input", self.input, "Its input file, or an empty string.");
    visit("wall_ms", self.wall_ms, "Its time.");
    visit("error", self.error, "Why it failed, or an empty string.");
  }

  std::string input;
  double wall_ms = 0;
  std::string error;
};

struct Summary {
  static void fields(auto& self, auto& visit) {
    visit("onepath", self.onepath, "The version of onepath that ran.");
    visit("host", self.host, "The machine.");
    visit("params", self.params, "The pipeline's parameters.");
    visit("wall_ms", self.wall_ms, "The time of the whole run; of merged runs, the longest.");
    visit("phases_pct", self.phases_pct, "Each phase's share of the time of all phases.");
    visit("device_busy_pct", self.device_busy_pct,
          "From the first upload to the last download, the share of time with a kernel running, "
          "averaged over the devices used.");
    visit("exposed_transfer_pct", self.exposed_transfer_pct,
          "In that span, the share with a copy running and no kernel.");
    visit("transfers", self.transfers,
          "Copies between the host and devices, over all jobs and their attempts. One that small "
          "jobs shared counts once here, and once for each of them.");
    visit("recommendations", self.recommendations,
          "Changes that would make the run faster, the largest saving first.");
    visit.rest_is_optional();
    visit("pipeline", self.pipeline, "Its file, or the operators that `apply` was given.");
    visit("started", self.started, "When the run started, in UTC, as RFC 3339 writes it.");
    visit("interrupted", self.interrupted, "Whether a signal stopped it.");
    visit("settings", self.settings,
          "The options that shaped it. A limit that was not set is absent.");
    visit("device_span_ms", self.device_span_ms,
          "The span of device_busy_pct, summed over the devices used.");
    visit("totals", self.totals, "Over all jobs.");
    visit("steps", self.steps, "The pipeline's steps, each over all jobs and swept values.");
    visit("bottleneck", self.bottleneck, "What most of wall_ms went to, if any job ran.");
    visit("slowest_jobs", self.slowest_jobs, "The ten slowest jobs.");
    visit("failures", self.failures, "The first hundred jobs that failed.");
    visit("timeline", self.timeline, "What went on when, in at most 256 bins.");
  }

  std::string onepath;
  HostFigures host;
  AnyObject params;
  double wall_ms = 0;
  Phases phases_pct;
  double device_busy_pct = 0;
  double exposed_transfer_pct = 0;
  TransferFigures transfers;
  std::vector<Recommendation> recommendations;
  std::string pipeline;
  std::string started;
  bool interrupted = false;
  SettingFigures settings;
  double device_span_ms = 0;
  Totals totals;
  std::vector<StepTotals> steps;
  std::optional<Bottleneck> bottleneck;
  std::vector<JobInBrief> slowest_jobs;
  std::vector<JobInBrief> failures;
  TimelineFigures timeline;
};

}  // namespace onepath::core
