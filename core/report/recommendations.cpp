// Each rule is one function. It fires only on something that the user can change, so a run with the
// defaults and nothing amiss gets none.
#include "report/recommendations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/bottleneck.hpp"
#include "report/units.hpp"

namespace onepath::core {
namespace {

class Adviser {
 public:
  Adviser(const Summary& summary, const Tally& tally)
      : summary_(summary), transfers_(summary.transfers), tally_(tally), load_(summary, tally) {}

  std::vector<Recommendation> all() && {
    cache_hot_data();
    batch_small_transfers();
    pin_memory();
    overlap_streams();
    drop_unused_downloads();
    avoid_cpu_steps();
    raise_device_memory();
    if (is_bound_by_files()) waiting_share() > 0.5 ? use_faster_disk() : lighten_codec();
    std::stable_sort(found_.begin(), found_.end(),
                     [](const auto& a, const auto& b) { return a.saving_ms > b.saving_ms; });
    return std::move(found_);
  }

 private:
  void offer(Recommendation recommendation) {
    recommendation.saving_ms = std::min(recommendation.saving_ms, summary_.wall_ms);
    if (recommendation.saving_ms > summary_.wall_ms / 100)
      found_.push_back(std::move(recommendation));
  }

  std::string redundancy() const {
    return fmt::format("{} of {} sent {} that the device had had before ({:.0f}% of the bytes)",
                       grouped(transfers_.redundant_uploads),
                       counted(transfers_.total_uploads, "upload"),
                       size_in_words(transfers_.redundant_mb), transfers_.potential_savings_pct);
  }

  std::string more_device_memory(double needed_mb) const {
    if (!summary_.settings.device_memory_mb) {
      return "use a GPU with more free memory, or split the inputs into smaller files";
    }
    if (needed_mb == 0) return "raise --device-memory, or leave it out";
    return fmt::format("raise --device-memory to {}M, or leave it out",
                       std::ceil(needed_mb + 1e-3));
  }

  std::string lift_limits() const {
    std::vector<const char*> options;
    options.reserve(tally_.limits.size());
    for (const Limit limit : tally_.limits)
      options.push_back(names_of(limit)[static_cast<int>(limit)]);
    return fmt::format("raise {}, or leave {} out", fmt::join(options, " and "),
                       options.size() == 1 ? "it" : "them");
  }

  void cache_hot_data() {
    Recommendation advice{"cache_hot_data", "Cache hot data"};
    advice.saving_ms = load_.on_devices(transfers_.redundant_ms);
    const StepTally* reader = nullptr;
    for (const auto& [place, step] : tally_.steps) {
      const bool is_hot = step.rereads > 0 && step.rereads + 1 >= summary_.settings.hot_threshold;
      if (is_hot && (reader == nullptr || step.reread_ms > reader->reread_ms)) reader = &step;
    }
    const auto resent = std::find_if(transfers_.hot_data.begin(), transfers_.hot_data.end(),
                                     [](const HotFigures& data) { return data.redundant_mb > 0; });
    if (reader != nullptr) {
      advice.saving_ms += load_.on_host(reader->reread_ms);
      advice.evidence = fmt::format("{} read a file such as {} again {}, for {}{}", reader->label(),
                                    reader->reread_file, counted(reader->rereads, "time"),
                                    time_in_words(reader->reread_ms),
                                    transfers_.redundant_uploads > 0 ? "; " + redundancy() : "");
      advice.remedy = fmt::format(
          "give {} a \"path\" with no placeholder of the input's, so that it is read and uploaded "
          "once; if the file differs by folder, run each folder by itself",
          reader->label());
    } else if (resent != transfers_.hot_data.end()) {
      advice.evidence = fmt::format("{}; {} was uploaded {}", redundancy(), resent->key,
                                    counted(resent->uploads, "time"));
      advice.remedy =
          tally_.cut.jobs > 0 || transfers_.cache_misses > 1
              ? more_device_memory(tally_.needed_device_mb)
              : R"(read that file in one step, and give its id in the others' "inputs")";
    } else {
      return;
    }
    offer(std::move(advice));
  }

  void batch_small_transfers() {
    const Loss& loss = tally_.held_small_jobs;
    if (loss.jobs == 0) return;
    const double on_the_link_ms = ms_at(tally_.held_small_mb, transfers_.link_gbps.value_or(0));
    offer({"batch_small_transfers", "Batch small transfers",
           fmt::format("{}, copying {} each, could not wait for the device together, and spent {} "
                       "there outside their kernels",
                       counted(loss.jobs, "small job"),
                       size_in_words(tally_.held_small_mb / static_cast<double>(loss.jobs)),
                       time_in_words(loss.ms)),
           load_.on_devices(loss.ms - on_the_link_ms), lift_limits()});
  }

  void pin_memory() {
    constexpr double usual_gain = 4;
    constexpr double most_gain = 10;
    if (transfers_.unpinned_mb == 0) return;
    double saving_ms = transfers_.unpinned_ms * (1 - 1 / usual_gain);
    if (transfers_.link_gbps) {
      // What the bytes cannot explain is each copy's latency, which pinning leaves as it is.
      const double pinned_ms = ms_at(transfers_.unpinned_mb, *transfers_.link_gbps);
      saving_ms = std::min(transfers_.unpinned_ms - pinned_ms, pinned_ms * (most_gain - 1));
    }
    offer({"pin_memory", "Pin memory",
           fmt::format("{} were copied without pinning, at {:.3g} GB/s{}",
                       size_in_words(transfers_.unpinned_mb),
                       gbps_of(transfers_.unpinned_mb, transfers_.unpinned_ms),
                       transfers_.link_gbps
                           ? fmt::format(" on a link of {:.3g} GB/s", *transfers_.link_gbps)
                           : ""),
           load_.on_devices(saving_ms),
           summary_.settings.pinning ? "the driver refused to pin; raise the limit on locked "
                                       "memory (ulimit -l), or lower --host-memory"
                                     : "leave out --pinning off"});
  }

  void overlap_streams() {
    if (tally_.held_large_jobs == 0) return;
    const double held_share =
        static_cast<double>(tally_.held_large_jobs) / static_cast<double>(tally_.device_jobs);
    const double now_ms =
        std::min(load_.one_after_another(), tally_.last_end_ms - tally_.first_start_ms);
    std::string evidence =
        counted(tally_.held_large_jobs, "job") + " could not start while others were on the device";
    if (summary_.settings.tracking) {
      evidence += fmt::format("; it ran kernels {:.0f}% of the time, and only copies {:.0f}%",
                              summary_.device_busy_pct, summary_.exposed_transfer_pct);
    }
    offer({"overlap_streams", "Overlap streams", evidence,
           (now_ms - load_.all_at_once()) * held_share, lift_limits()});
  }

  void drop_unused_downloads() {
    for (const auto& [place, step] : tally_.steps) {
      if (step.unused_buffers.empty()) continue;
      const std::string names = fmt::format("'{}'", fmt::join(step.unused_buffers, "', '"));
      offer({"drop_unused_download", "Drop an unused download",
             fmt::format("{} from {} was downloaded ({}), and no writer looked at it", names,
                         step.label(), size_in_words(step.unused_mb)),
             load_.on_devices(ms_at(step.unused_mb, transfers_.download_gbps)),
             fmt::format("keep {} from the writers: have {} not make it, or narrow what they are "
                         "given; in a writer of your own, plan to read only what it uses",
                         names, step.label())});
    }
  }

  void avoid_cpu_steps() {
    for (const auto& [reason, loss] : tally_.blocked_by_step) {
      offer({"avoid_cpu_step", "Avoid the step that forces the CPU path",
             fmt::format("{} ran on the CPU, though the GPU would be faster: {}",
                         counted(loss.jobs, "job"), reason),
             load_.on_host(loss.ms),
             "change or remove that step, move it to a pipeline of its own, or install its "
             "plugin's GPU half"});
    }
  }

  void raise_device_memory() {
    std::vector<std::string> effects;
    if (tally_.cut.jobs > 0) {
      effects.push_back(fmt::format("{} had to be cut, into {}, which took the host {}",
                                    counted(tally_.cut.jobs, "job"),
                                    counted(tally_.chunks, "chunk"), time_in_words(tally_.cut.ms)));
    }
    if (tally_.too_large.jobs > 0) {
      effects.push_back(counted(tally_.too_large.jobs, "job") + " ran on the CPU instead");
    }
    if (effects.empty()) return;
    offer({"raise_device_memory", "Give the device more memory",
           fmt::format("a job needs up to {} on the device; {}",
                       size_in_words(tally_.needed_device_mb), fmt::join(effects, "; ")),
           load_.cutting + load_.on_host(tally_.too_large.ms),
           more_device_memory(tally_.needed_device_mb)});
  }

  // Where no step computes, coding is the job itself.
  bool is_bound_by_files() const {
    constexpr double shortest_ms = 250;
    const double files_ms = load_.read + load_.write;
    return tally_.totals.phases_ms[Phase::compute] > 0 && files_ms >= shortest_ms &&
           files_ms >= 0.8 * load_.one_after_another() && files_ms >= 0.5 * summary_.wall_ms;
  }

  double files_ms() const {
    return tally_.totals.phases_ms[Phase::read] + tally_.totals.phases_ms[Phase::write];
  }

  double waiting_ms(Phase phase) const {
    double ms = 0;
    for (const auto& [place, step] : tally_.steps) ms += step.phase == phase ? step.waiting_ms : 0;
    return ms;
  }

  double waiting_share() const {
    return (waiting_ms(Phase::read) + waiting_ms(Phase::write)) / files_ms();
  }

  std::string files_share() const {
    return fmt::format("reading and writing took {:.0f}% of the phases' time",
                       percent(files_ms(), tally_.totals.phases_ms.sum()));
  }

  void use_faster_disk() {
    offer(
        {"use_faster_disk", "Use a faster disk",
         fmt::format("{}, and {:.0f}% of that was spent waiting", files_share(),
                     100 * waiting_share()),
         load_.on_host(files_ms() * waiting_share()),
         waiting_ms(Phase::read) > waiting_ms(Phase::write)
             ? "copy the inputs to a local disk, or raise --threads so that more reads wait at once"
             : "point -o at a local disk, or raise --threads so that more writes wait at once"});
  }

  void lighten_codec() {
    std::vector<std::string> remedies;
    double left_ms = files_ms();
    for (const auto& [place, step] : tally_.steps) {
      if (step.lighter_saving_ms < files_ms() / 10) continue;
      left_ms -= step.lighter_saving_ms;
      remedies.push_back(step.phase == Phase::read
                             ? fmt::format("keep inputs that {} reads often as .{}", step.label(),
                                           step.lighter_extension)
                             : fmt::format(R"(give {} "path": "{{stem}}.{}")", step.label(),
                                           step.lighter_extension));
    }
    if (!remedies.empty()) remedies.back() += ", which makes larger files";
    if (const HostFigures& host = summary_.host; host.threads < host.usable_threads) {
      left_ms *= static_cast<double>(host.threads) / static_cast<double>(host.usable_threads);
      remedies.emplace_back("raise --threads, or leave it out");
    }
    offer({"lighten_codec", "Lighten the codec's work", files_share() + ", with their threads busy",
           load_.on_host(files_ms() - left_ms), fmt::format("{}", fmt::join(remedies, "; "))});
  }

  const Summary& summary_;
  const TransferFigures& transfers_;
  const Tally& tally_;
  const Load load_;
  std::vector<Recommendation> found_;
};

}  // namespace

std::vector<Recommendation> recommendations_for(const Summary& summary, const Tally& tally) {
  return Adviser(summary, tally).all();
}

}  // namespace onepath::core
