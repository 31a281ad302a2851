// One job, as a report holds it.
#pragma once

#include <numeric>

#include "job/job.hpp"
#include "report/fields.hpp"

namespace onepath::core {

constexpr std::array<const char*, 3> names_of(JobRecord::Status) {
  return {"ok", "failed", "skipped"};
}
constexpr std::array<const char*, 2> names_of(Obstacle::Kind) { return {"step", "memory"}; }
constexpr std::array<const char*, 2> names_of(Limit) { return {"--jobs", "--host-memory"}; }
constexpr std::array<const char*, 5> names_of(Phase) { return phase_names; }

// A figure for each phase.
struct Phases {
  double& operator[](Phase phase) { return values[static_cast<std::size_t>(phase)]; }
  double operator[](Phase phase) const { return values[static_cast<std::size_t>(phase)]; }
  double sum() const { return std::accumulate(values.begin(), values.end(), 0.0); }

  static void fields(auto& self, auto& visit) {
    visit("read", self.values[0], "Readers.");
    visit("upload", self.values[1], "Copies to the device.");
    visit("compute", self.values[2], "Compute steps.");
    visit("download", self.values[3], "Copies from the device.");
    visit("write", self.values[4], "Writers.");
  }

  std::array<double, all_phases.size()> values{};
};

struct LighterFigures {
  static void fields(auto& self, auto& visit) {
    visit("extension", self.extension, "Without its dot.");
    visit("time_pct", self.time_pct, "The operator's estimate, as a share of the step's time.");
  }

  std::string extension;
  double time_pct = 0;
};

struct UnusedFigures {
  static void fields(auto& self, auto& visit) {
    visit("buffers", self.buffers, "Their names.");
    visit("mb", self.mb, "Their size.");
  }

  std::vector<std::string> buffers;
  double mb = 0;
};

struct StepFigures {
  static void fields(auto& self, auto& visit) {
    visit("id", self.id, "Its id, or an empty string.");
    visit("op", self.op, "Its operator.");
    visit("ms", self.ms,
          "Its time. On a device, this is measured by events, and small jobs that went together "
          "each get an equal part.");
    visit("result", self.result, "Its small findings.");
    visit.rest_is_optional();
    visit("index", self.index, "Its place in the pipeline's steps, from 0.");
    visit("phase", self.phase, "The phase that its time counts in.");
    visit("values", self.values, "The swept and random values that it depends on.");
    visit("warnings", self.warnings, "Its warnings.");
    visit("file", self.file, "A reader's file, unless that is the job's input or a shared one.");
    visit("waiting_ms", self.waiting_ms,
          "The part of a reader's or a writer's time for which its threads were blocked.");
    visit("lighter_format", self.lighter_format, "A format that it would take less time over.");
    visit("unused_download", self.unused_download,
          "Its results that were downloaded, and that no writer looked at.");
  }

  std::string id;
  std::string op;
  double ms = 0;
  AnyObject result;
  std::optional<std::uint64_t> index;
  Phase phase = Phase::compute;
  AnyObject values;
  std::vector<std::string> warnings;
  std::optional<std::string> file;
  std::optional<double> waiting_ms;
  std::optional<LighterFigures> lighter_format;
  std::optional<UnusedFigures> unused_download;
};

struct ObstacleFigures {
  static void fields(auto& self, auto& visit) {
    visit("kind", self.kind, "A step that cannot run on the device, or too little memory there.");
    visit("saving_pct", self.saving_pct,
          "The planner's estimate, as a share of the job's computing.");
  }

  Obstacle::Kind kind = Obstacle::Kind::step;
  double saving_pct = 0;
};

struct JobFigures {
  static JobFigures of(const Pipeline& pipeline, const Job& job, const JobRecord& record);

  static void fields(auto& self, auto& visit) {
    visit("input", self.input, "Its input file; null if the pipeline takes none.");
    visit("status", self.status, "How it ended.");
    visit("error", self.error, "Why it failed.");
    visit("outputs", self.outputs, "The files that it wrote.");
    visit("backend", self.backend, "Its path; null if it ended before one was chosen.");
    visit("device", self.device,
          "The index of its device, or of its first chunk's; null on the CPU.");
    visit("reason", self.reason, "Why it took that path.");
    visit("fell_back", self.fell_back, "Whether a device failed and the job ran again on the CPU.");
    visit("items", self.items, "The points, pixels or elements read, but for shared inputs.");
    visit("chunks", self.chunks, "The pieces in which it was computed.");
    visit("uploads", self.uploads, "Batches of copies to the device.");
    visit("downloads", self.downloads, "Batches of copies from the device.");
    visit("peak_device_mb", self.peak_device_mb, "The most memory that it held on any one device.");
    visit("phases_ms", self.phases_ms, "The time of each phase.");
    visit("steps", self.steps, "Its steps in order, once for each set of swept or random values.");
    visit.rest_is_optional();
    visit("start_ms", self.start_ms, "When it started, from the start of the run.");
    visit("wall_ms", self.wall_ms, "From then to its end, with its waits for threads and devices.");
    visit("device_ms", self.device_ms,
          "For how long it had a device's stream. Jobs that went together each get an equal part.");
    visit(
        "cutting_ms", self.cutting_ms,
        "The host's time for finding, filling and joining its chunks, summed over those that were "
        "in flight together. It is in no phase.");
    visit("upload_mb", self.upload_mb, "The size of its uploads, but for shared inputs.");
    visit("download_mb", self.download_mb, "The size of its downloads.");
    visit("read_backs", self.read_backs, "Copies of at most 4 KiB that a kernel waited for.");
    visit("group", self.group,
          "If it was small enough to share its transfers: among how many jobs.");
    visit("replayed", self.replayed,
          "Whether its kernels were replayed as a graph. Its steps then share the graph's time as "
          "they shared that of an earlier run.");
    visit("held_back_by", self.held_back_by, "The option that kept it from starting sooner.");
    visit("worker", self.worker, "The cluster's worker that ran it.");
    visit("needed_device_mb", self.needed_device_mb, "What it needs whole, if it did not fit.");
    visit("obstacle", self.obstacle, "What kept it off a GPU that is there and would be faster.");
  }

  std::optional<std::string> input;
  JobRecord::Status status = JobRecord::Status::failed;
  std::optional<std::string> error;
  std::vector<std::string> outputs;
  std::optional<std::string> backend;
  std::optional<std::uint64_t> device;
  std::string reason;
  bool fell_back = false;
  std::uint64_t items = 0;
  std::uint64_t chunks = 0;
  std::uint64_t uploads = 0;
  std::uint64_t downloads = 0;
  double peak_device_mb = 0;
  Phases phases_ms;
  std::vector<StepFigures> steps;
  double start_ms = 0;
  double wall_ms = 0;
  double device_ms = 0;
  double cutting_ms = 0;
  double upload_mb = 0;
  double download_mb = 0;
  std::uint64_t read_backs = 0;
  std::optional<std::uint64_t> group;
  std::optional<bool> replayed;
  std::optional<Limit> held_back_by;
  std::optional<std::string> worker{};
  std::optional<double> needed_device_mb;
  std::optional<ObstacleFigures> obstacle;
};

}  // namespace onepath::core
