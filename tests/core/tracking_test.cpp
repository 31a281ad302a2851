// What a batch tells its tracker and its listener.
#include "support/gpu.hpp"
#include "support/tables.hpp"

namespace onepath::test {
namespace {

constexpr std::size_t large_rows = 270'000;  // pinned and copied in place

const std::string scale_steps =
    R"({"op": "table.read"}, {"op": "table.scale"}, {"op": "table.write"})";

void check_log(const char* backend, bool pins) {
  Engine engine;
  engine.settings = {backend, {0}};
  engine.settings.optimizations.pinned_memory = pins;
  for (const std::size_t rows : {std::size_t{10}, large_rows}) {
    engine.run_batch(engine.pipeline(scale_steps), folder_of_tables(engine, 1, rows));
    REQUIRE(engine.copies.size() == 2);
    const TrackedCopy& up = engine.copies[0];
    const TrackedCopy& down = engine.copies[1];
    CHECK((up.direction == Direction::upload && down.direction == Direction::download));
    CHECK(up.key_hash == TransferTracker::hash_of((engine.folder / "in/000.tab: x").string()));
    CHECK(up.stream != down.stream);
    for (const TrackedCopy& copy : engine.copies) {
      CHECK(copy.bytes == rows * sizeof(double));
      CHECK(copy.ms > 0);
      CHECK(copy.is_pinned == pins);
    }
  }
}

}  // namespace

TEST_CASE("each copy is logged with its direction, size, time, key, pinning and stream") {
  for (const bool pins : {true, false}) check_log("sim", pins);
}
GPU_TEST_CASE("each copy on cuda is logged") {
  for (const bool pins : {true, false}) check_log("cuda", pins);
}

TEST_CASE("the upload of a job that then fails is tracked") {
  Engine engine("1");
  const Outcome outcome = engine.transform(R"({"op": "test.company"})", "x 13\n");
  CHECK(outcome.error == Containing{"unlucky"});
  CHECK(engine.transfers.uploads.bytes == sizeof(double));
}

TEST_CASE(
    "a round trip sends a step's result back, and an input that two steps read is redundant") {
  Engine engine("1");
  engine.settings.optimizations.resident_data = false;
  engine.transform(
      R"({"op": "table.scale", "to": "y"}, {"op": "table.scale", "from": "y", "to": "z"},
                      {"op": "table.scale", "to": "w"})");
  CHECK(engine.transfers.uploads.batches == 3);
  CHECK(engine.transfers.redundant_uploads.batches == 1);
}

TEST_CASE("a sweep in chunks uploads its rows again for each value") {
  Engine engine("memory=40K");
  engine.run_batch(
      engine.whole_pipeline(R"("sweep": {"f": [1, 2, 3, 4]}, "steps": [{"op": "table.read"},
      {"op": "table.scale", "factor": "$f"}, {"op": "table.write", "path": "{f}.tab"}])"),
      folder_of_tables(engine, 1, 4000));
  CHECK(engine.transfers.uploads.bytes == sizeof(double) * 4 * 4000);
  CHECK(engine.transfers.potential_savings_pct() == 75);
}

TEST_CASE("a listener hears of every job, step and copy, also with tracking off") {
  struct Listener : core::SpanListener {
    void on_span(const core::Span& span) override {
      const std::lock_guard lock(mutex);
      if (span.kind == core::Span::Kind::job) ++jobs;
      if (span.kind == core::Span::Kind::work) ++work[span.phase];
    }

    std::mutex mutex;
    int jobs = 0;
    std::map<core::Phase, int> work;
  } listener;

  Engine engine("devices=2");
  engine.settings = {.threads = 3, .optimizations = {.shared_transfers = false}};
  const auto pipeline = engine.whole_pipeline(
      fmt::format(R"("profile": {{"tracking": false}}, "steps": [{}])", scale_steps));
  core::Batch batch{engine.runtime(), pipeline,
                    core::make_jobs(engine.registry, pipeline, folder_of_tables(engine, 12, 100))};
  batch.timeline.listen(listener);
  batch.run(engine);
  CHECK(listener.jobs == 12);
  for (const core::Phase phase : core::all_phases) CHECK(listener.work[phase] == 12);
  CHECK(batch.timeline.tracker().log().empty());
  CHECK(batch.timeline.occupancy().span_ms == 0);
}

}  // namespace onepath::test
