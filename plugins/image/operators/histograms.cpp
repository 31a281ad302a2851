// image.histogram and image.equalize
#include "operators/pixel_map.hpp"

namespace onepath::image {
namespace {

using Count = unsigned long long;
constexpr int most_bins = 1 << 16;

// So that each integer lies at the start of its bin. Floats have no such limits.
std::optional<Limits> limits_of_type(onepath_dtype dtype) {
  if (dtype == ONEPATH_FLOAT32) return std::nullopt;
  return Limits{dtype == ONEPATH_INT16 ? INT16_MIN : 0.0f, white_of(dtype) + 1, nullptr};
}

void plan_counts(const Plan& plan, std::size_t counts) {
  plan.reserve_scratch(sizeof(ExtremeKeys));
  plan.reserve_scratch(sizeof(Count) * counts);
}

CountBins queue_counts(const Run& run, Queue& queue, const Samples& samples,
                       const std::optional<Limits>& known, int bins) {
  const CountBins task{samples, queue_limits(run, queue, known, samples), bins,
                       run.scratch<Count>(static_cast<std::size_t>(bins) * samples.channels)};
  queue.add(task);
  return task;
}

struct Histogram {
  static Declaration declare() {
    Declaration declared = declaration(
        "image.histogram", "Count each channel's samples, for the report. It passes the image on.",
        {integer_param("bins", "Equally wide.", 1, most_bins, "256"),
         numbers_param("range",
                       "The first bin's start and the last one's end. By default, all of an "
                       "integer type, or the extremes of floats.")});
    declared.capture_safe = false;
    return declared;
  }

  static void check(const Call& call) { given_range(call); }

  static void plan(const Plan& plan) {
    const Image input = read_input(plan);
    plan.output().inherit(plan.input());
    plan_counts(plan, plan.param<std::size_t>("bins") * input.channels);
    estimate(plan, input.samples() * 2);
  }

  static std::string counts_as_json(const Run& run, const CountBins& task) {
    constexpr std::size_t at_once = 4096 / sizeof(Count);
    std::vector<Count> counts(static_cast<std::size_t>(task.bins) * task.samples.channels);
    for (std::size_t first = 0; first < counts.size(); first += at_once) {
      onepath::check(host->read_back(run.handle(), &counts[first], task.counts + first,
                                     sizeof(Count) * std::min(at_once, counts.size() - first)));
    }
    std::string json = "[[";
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (i > 0) json += i % task.bins == 0 ? "],[" : ",";
      json += std::to_string(counts[i]);
    }
    return json + "]]";
  }

  static void run(const Run& run) {
    const Image input(run.input());
    const std::optional<Limits> given = given_range(run);
    Queue queue;
    const CountBins task =
        queue_counts(run, queue, {input, input.holes(), 0, input.channels},
                     given ? given : limits_of_type(input.dtype), run.param<int>("bins"));
    queue.execute_on(run);

    const Limits limits =
        task.limits.found == nullptr ? task.limits : Limits::of(run.read_back(task.limits.found));
    run.set_result("range", std::vector{limits.low, limits.high});
    const std::string json = counts_as_json(run, task);
    const char* text = json.c_str();
    const onepath_datum counts{ONEPATH_DATUM_JSON, 0, 1, static_cast<const void*>(&text)};
    onepath::check(host->set_result(run.handle(), "counts", &counts));
  }
};

struct Equalize : Queued<Equalize> {
  static Declaration declare() {
    return declaration("image.equalize", "Flatten each colour's histogram.");
  }

  static int bins_for(const Image& image) { return image.dtype == ONEPATH_UINT8 ? 256 : most_bins; }

  static void plan(const Plan& plan) {
    const Image input = read_input(plan);
    const std::size_t counts = static_cast<std::size_t>(bins_for(input)) * input.colours();
    add_output(plan, input.layout(), 5);
    plan_counts(plan, counts);
    plan.reserve_scratch(sizeof(float) * counts);
  }

  static void queue(const Run& run, Queue& queue) {
    const Image input(run.input());
    const int bins = bins_for(input);
    const int colours = input.colours();
    const CountBins counted = queue_counts(run, queue, {input, input.holes(), 0, colours},
                                           limits_of_type(input.dtype), bins);
    auto* levels = run.scratch<float>(static_cast<std::size_t>(bins) * colours);
    queue.add(Accumulate{counted.counts, bins, colours});
    queue.add(FindLevels{counted.counts, levels, bins, colours, white_of(input.dtype)});
    queue_map(run, queue, Equalization{counted.limits, levels, bins, colours});
  }
};

ONEPATH_OPERATOR(Histogram);
ONEPATH_OPERATOR(Equalize);

}  // namespace
}  // namespace onepath::image
