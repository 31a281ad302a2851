// Runs a test program's cases. If all that were asked for are skipped, its exit status says so.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <iostream>
#include <map>

#include "support/skipping.hpp"

namespace onepath::test {
namespace {

auto& obstacles() {
  static std::map<std::string, std::string (*)()> by_suite;
  return by_suite;
}

struct CaseCounter : doctest::IReporter {
  static inline int started = 0;

  explicit CaseCounter(const doctest::ContextOptions&) {}
  void test_case_start(const doctest::TestCaseData&) override { ++started; }

  void report_query(const doctest::QueryData&) override {}
  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats&) override {}
  void test_case_reenter(const doctest::TestCaseData&) override {}
  void test_case_end(const doctest::CurrentTestCaseStats&) override {}
  void test_case_exception(const doctest::TestCaseException&) override {}
  void subcase_start(const doctest::SubcaseSignature&) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData&) override {}
  void log_message(const doctest::MessageData&) override {}
  void test_case_skipped(const doctest::TestCaseData&) override {}
};

DOCTEST_REGISTER_LISTENER("case counter", 0, CaseCounter);

}  // namespace

bool skip_suite_if(const char* suite, std::string (*obstacle)()) {
  return obstacles().emplace(suite, obstacle).second;
}

}  // namespace onepath::test

int main(int argc, char** argv) {
  doctest::Context context(argc, argv);
  for (const auto& [suite, obstacle] : onepath::test::obstacles()) {
    const std::string reason = obstacle();
    if (reason.empty()) continue;
    std::cerr << "skipping the suite '" << suite << "': " << reason << '\n';
    context.addFilter("test-suite-exclude", suite.c_str());
  }
  const int status = context.run();
  const bool ran_none = !context.shouldExit() && onepath::test::CaseCounter::started == 0;
  return ran_none ? ONEPATH_SKIPPED_STATUS : status;
}
