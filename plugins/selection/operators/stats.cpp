// points.stats
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <onepath/sdk/point_columns.hpp>

#include "kernels/summaries.hpp"
#include "operators/cloud.hpp"

namespace onepath::selection {
namespace {

// An object that keeps its members' order. nlohmann's own would be compiled anew for this.
class Findings {
 public:
  void add(const std::string& name, const nlohmann::json& value) { add_text(name, text_of(value)); }
  void add(const std::string& name, const Findings& value) { add_text(name, value.text()); }

  void report(const Run& run, const char* name) const {
    const std::string whole = text();
    const char* item = whole.c_str();
    const onepath_datum datum{ONEPATH_DATUM_JSON, 0, 1, &item};
    check(host->set_result(run.handle(), name, &datum));
  }

 private:
  static std::string text_of(const nlohmann::json& value) {
    return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  void add_text(const std::string& name, const std::string& text) {
    members_.push_back(text_of(name) + ":" + text);
  }
  std::string text() const { return fmt::format("{{{}}}", fmt::join(members_, ",")); }

  std::vector<std::string> members_;
};

// The lanes of some columns, each of an array with its index: "name[0]".
struct NamedLanes {
  NamedLanes(const Value& cloud, const std::vector<std::string>& columns) {
    for (const std::string& name : columns) {
      const Buffer column = cloud[name];
      for (std::int64_t lane = 0; lane < lane_count(column); ++lane) {
        names.push_back(column.shape().size() == 1 ? name : fmt::format("{}[{}]", name, lane));
        lanes.emplace_back(column, lane);
      }
    }
  }

  std::vector<std::string> names;
  std::vector<Lane> lanes;
};

std::vector<std::string> summarized_columns(const Call& call) {
  const bool is_given = call.optional_param<std::vector<std::string>>("columns").has_value();
  return is_given ? columns_of(call, "columns") : points::column_names(call.input());
}

// NaN, as where there is no value, becomes null.
Findings findings_of(const Summary& summary, Axis axis) {
  const auto count = static_cast<double>(summary.count);
  const auto if_any = [&](double value) { return count > 0 ? value : NAN; };
  const double a = axis.value(summary.low);
  const double b = axis.value(summary.high);
  const double variance = summary.squares / std::max(count - 1, 1.0);
  Findings findings;
  findings.add("count", summary.count);
  findings.add("min", if_any(std::min(a, b)));
  findings.add("max", if_any(std::max(a, b)));
  findings.add("mean", if_any(axis.value(summary.pivot + summary.mean)));
  findings.add("std", if_any(std::sqrt(std::max(variance, 0.0)) * std::abs(axis.scale)));
  if (summary.nans > 0) findings.add("nan", summary.nans);
  if (summary.infinities > 0) findings.add("infinite", summary.infinities);
  return findings;
}

void report_summaries(const Run& run) {
  const NamedLanes columns(run.input(), summarized_columns(run));
  if (columns.lanes.empty()) return;
  const std::vector<Summary> summaries = summarize(run, columns.lanes);
  Findings all;
  for (std::size_t i = 0; i < summaries.size(); ++i)
    all.add(columns.names[i], findings_of(summaries[i], columns.lanes[i].axis()));
  all.report(run, "columns");
}

void report_tallies(const Run& run) {
  const NamedLanes columns(run.input(), columns_of(run, "counts"));
  if (columns.lanes.empty()) return;
  const auto tallies = tally(run, columns.lanes);
  Findings all;
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    if (!tallies[i]) {
      throw Error(fmt::format("'{}' has over {} different values; leave it out of 'counts'",
                              columns.names[i], most_tallies));
    }
    const bool has_sign = is_signed_integer(columns.lanes[i].dtype());
    Findings counts;
    for (const auto [bits, count] : *tallies[i])
      counts.add(has_sign ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits),
                 count);
    all.add(columns.names[i], counts);
  }
  all.report(run, "counts");
}

struct Stats {
  static Declaration declare() {
    return cloud_operator(
        "points.stats", "Report the range, mean and spread of columns, and pass the cloud on.",
        {names_param("columns", "The columns to describe. By default all."),
         names_param("counts", "Integer columns, of which each value is counted.")});
  }

  static void plan(const Plan& plan) {
    const Value cloud = plan.input();
    const std::size_t count = points::count(cloud);
    std::size_t summaries = 0;
    for (const std::string& name : summarized_columns(plan))
      summaries += lane_count(cloud.read(name));
    std::size_t tallies = 0;
    for (const std::string& name : columns_of(plan, "counts")) {
      const Buffer column = cloud.read(name);
      if (is_floating(column.dtype()) || Axis::of(column) != Axis{})
        throw Error("'counts' takes columns of unscaled integers; make one of '" + name +
                    "' with expr");
      tallies += lane_count(column);
    }
    points::Ownership::plan(cloud);
    plan.output().inherit(cloud);
    plan.reserve_scratch(summary_scratch_bytes(count, summaries) +
                         tally_scratch_bytes(count, tallies));
    estimate(plan, count, static_cast<double>(3 * summaries + 25 * tallies));
  }

  static void run(const Run& run) {
    report_summaries(run);
    report_tallies(run);
  }
};

ONEPATH_OPERATOR(Stats);

}  // namespace
}  // namespace onepath::selection
