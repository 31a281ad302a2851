// Chains of kernels that repeat are replayed as graphs. The toy device has them, and `sim` does
// not.
#include "support/tables.hpp"
#include "support/tree.hpp"

namespace onepath::test {
namespace {

struct Replaying : Engine {
  Replaying() : Engine("", {test_modules("toy")}) { settings = {.backend = "toy", .jobs = 1}; }

  // For each job, whether it was replayed. All must give the CPU's outputs.
  std::string replays(const std::string& steps, const std::vector<std::size_t>& rows,
                      const std::string& more = "") {
    for (std::size_t job = 0; job < rows.size(); ++job) {
      folder.write("in/" + name_of_job(job), to_text({{"x", uneven_column(rows[job], job)}}));
    }
    const core::Pipeline whole = whole_pipeline(more + R"("steps": [{"op": "table.read"}, )" +
                                                steps + R"(, {"op": "table.write"}])");
    std::string found;
    for (const core::JobRecord& record : run_batch(whole, {{folder / "in"}, folder / "toy"})) {
      CHECK(record.error == std::string());
      found += record.was_replayed ? 'R' : '.';
    }
    settings.backend = "cpu";
    run_batch(whole, {{folder / "in"}, folder / "cpu"});
    CHECK(contents_of(folder / "toy") == contents_of(folder / "cpu"));
    return found;
  }
};

const std::string two_additions = R"({"op": "test.add"}, {"op": "test.add", "amount": 10})";

}  // namespace

TEST_CASE_FIXTURE(Replaying, "a chain is replayed from its third run with the same shapes") {
  CHECK(replays(two_additions, {5, 5, 5, 5, 6, 5, 6, 6}) == "..RR.R.R");
}

TEST_CASE_FIXTURE(Replaying, "a chain with random values is never replayed") {
  CHECK(replays(R"({"op": "test.add"}, {"op": "test.add", "amount": "$a"})", {5, 5, 5, 5},
                R"("random": {"a": [0, 100]}, )") == "....");
}

TEST_CASE_FIXTURE(Replaying, "one step that is not capture-safe keeps a chain from a graph") {
  CHECK(replays(two_additions + R"(, {"op": "test.costly"})", {5, 5, 5, 5}) == "....");
}

TEST_CASE_FIXTURE(Replaying, "a chain that cannot be captured still runs") {
  const ScopedVariable refusal("TOY_WITHOUT_GRAPHS", "1");
  CHECK(replays(two_additions, {5, 5, 5, 5}) == "....");
}

TEST_CASE_FIXTURE(Replaying, "a capture-safe kernel may do nothing that a replay would not") {
  CHECK(transform(R"({"op": "test.add", "amount": 0})").error ==
        Containing{"capture-safe, so its kernel must not warn"});
}

}  // namespace onepath::test
