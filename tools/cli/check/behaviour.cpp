#include "check/behaviour.hpp"

#include <fmt/core.h>

#include "check/trial.hpp"
#include "errors.hpp"
#include "report/units.hpp"

namespace onepath::cli {
namespace {

using enum Verdict::Status;

class Examiner {
 public:
  Examiner(const core::Operator& op, const core::Registry& registry, bool allows_code)
      : op_(op),
        registry_(registry),
        allows_code_(allows_code),
        reference_(registry, on("cpu", 1)) {}

  // Gives the first refusal, if there was one.
  std::string take(const std::vector<Case>& cases) {
    std::string refusal;
    std::string failure;
    for (const Case& tried : cases) {
      try {
        answers_.emplace_back(tried, run_case(reference_, tried));
      } catch (const Error& error) {
        if (tried.is_given) throw;
        if (refusal.empty()) refusal = error.what();
        if (dynamic_cast<const FailedRun*>(&error) != nullptr) failure = error.what();
      }
    }
    if (answers_.empty() && !failure.empty())
      throw Error(failure + "; if it needs other inputs, declare an example");
    return refusal;
  }

  bool has_cases() const { return !answers_.empty(); }

  Verdict determinism() const {
    if (!op_.deterministic)
      return {"determinism", skipped, "it does not declare itself deterministic"};
    for (const int threads : {1, 2, 7}) {
      if (const auto fault = first_fault(on("cpu", threads), 0)) {
        return {"determinism", failed,
                fmt::format("with {}: {}", core::counted(threads, "thread"), *fault)};
      }
    }
    return {"determinism", passed,
            core::counted(answers_.size(), "case") + " on 1, 2 and 7 threads"};
  }

  Verdict parity(core::Backend& backend) const {
    const std::string check = "parity on " + backend.name();
    if (!op_.deterministic && op_.tolerance == 0) {
      return {check, skipped, "it declares neither determinism nor a tolerance"};
    }
    const auto require_path = [&] {
      op_.kernel(backend.flavour());
      backend.require_device(0);
    };
    if (guarded(require_path) != ONEPATH_OK) return {check, skipped, host->last_error()};
    const bool has_cpu_kernels = backend.flavour() == core::host_flavour;
    const double tolerance = has_cpu_kernels && op_.deterministic ? 0 : op_.tolerance;
    if (const auto fault = first_fault(on(backend.name(), 2), tolerance))
      return {check, failed, *fault};
    return {check, passed, tolerance == 0 ? "equal" : fmt::format("within {}", tolerance)};
  }

 private:
  core::Settings on(std::string backend, int threads) const {
    return {.backend = std::move(backend), .threads = threads, .allow_code = allows_code_};
  }

  std::optional<std::string> first_fault(const core::Settings& settings, double tolerance) const {
    core::Runtime runtime(registry_, settings);
    for (const auto& [tried, expected] : answers_) {
      try {
        if (auto fault = difference(expected, run_case(runtime, tried), tolerance)) return fault;
      } catch (const Error& error) {
        return error.what();
      }
    }
    return std::nullopt;
  }

  const core::Operator& op_;
  const core::Registry& registry_;
  const bool allows_code_;
  core::Runtime reference_;
  std::vector<std::pair<Case, Outcome>> answers_;
};

}  // namespace

std::vector<Verdict> check_behaviour(const core::Operator& op, const core::Registry& registry,
                                     const std::vector<std::string>& files, bool allows_code) {
  Examiner examiner(op, registry, allows_code);
  std::string refusal;
  try {
    refusal = examiner.take(cases_for(op, registry, files));
  } catch (const Error& error) {
    return {{"run", failed, error.what()}};
  }
  if (!examiner.has_cases()) {
    if (op.role == Role::reader && op.has_file())
      return {{"run", skipped, "name a FILE that it reads"}};
    const std::string cause = refusal.empty() ? "its inputs cannot be made up" : refusal;
    return {{"run", skipped, cause + "; declare an example"}};
  }
  std::vector<Verdict> verdicts{examiner.determinism()};
  if (op.role != Role::compute) return verdicts;
  for (const auto& [name, backend] : registry.backends()) {
    if (name != "cpu") verdicts.push_back(examiner.parity(*backend));
  }
  return verdicts;
}

}  // namespace onepath::cli
