// What programs read: the report, the schemas and the output of --json.
#include <sched.h>

#include <nlohmann/json.hpp>

#include "process.hpp"

namespace onepath::test {
namespace {

using Json = nlohmann::json;

Json printed_by(const Shell& shell, const std::string& line) {
  return Json::parse(shell.onepath(line).out);
}

// Checks that `found` has all of `expected`, which is JSON text. It may have more.
void check_has(const Json& found, const char* expected) {
  const Json leaves = Json::parse(expected).flatten();
  for (const auto& leaf : leaves.items()) {
    CAPTURE(leaf.key());
    CHECK(found.at(Json::json_pointer(leaf.key())).dump() == leaf.value().dump());
  }
}

void check_keys(const Json& object, const std::string& keys) {
  std::istringstream words(keys);
  for (std::string key; words >> key;) CHECK_MESSAGE(object.contains(key), key);
}

bool has_type(const Json& value, const Json& type) {
  if (type.is_array()) return has_type(value, type[0]) || has_type(value, type[1]);
  return type == "integer" ? value.is_number_integer() : type == value.type_name();
}

// The part of JSON Schema that the report's uses. A field that it does not describe is a fault.
void check_against(const Json& schema, const Json& value) {
  CHECK(has_type(value, schema["type"]));
  if (schema.contains("items")) {
    for (const Json& item : value) check_against(schema["items"], item);
  }
  if (!schema.contains("properties")) return;
  for (const Json& name : schema.value("required", Json::array())) CHECK(value.contains(name));
  for (const auto& field : value.items()) {
    CAPTURE(field.key());
    check_against(schema["properties"].at(field.key()), field.value());
  }
}

int default_threads(const Shell& shell) {
  return printed_by(shell, "devices --json")["backends"][0]["devices"][0]["threads"];
}

// Holds this thread, and so the processes that it starts, to one CPU.
class OneCpu {
 public:
  OneCpu() {
    REQUIRE(sched_getaffinity(0, sizeof before_, &before_) == 0);
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
  }
  OneCpu(const OneCpu&) = delete;
  OneCpu& operator=(const OneCpu&) = delete;
  ~OneCpu() { sched_setaffinity(0, sizeof before_, &before_); }

 private:
  cpu_set_t before_{};
};

}  // namespace

TEST_CASE_FIXTURE(Shell, "the report has every promised field, for jobs that ended in every way") {
  write_pipeline(R"({"op": "table.scale"}, {"op": "table.reduce", "id": "total"})");
  folder.write("out/d.tab", "");
  variables.emplace_back("ONEPATH_SIM=fail=kernel:3");
  CHECK(onepath("run p.json a.tab b.tab c\xff.tab d.tab --skip-existing --threads 3 --jobs 1 "
                "--report r.json")
            .status == 1);
  const Json report = Json::parse(read_file(folder / "r.json"));

  check_has(report,
            R"({"version": 1, "host": {"threads": 3, "devices": [{"backend": "sim"}]}, "jobs": [
      {"input": "a.tab", "status": "ok", "error": null, "outputs": ["out/a.tab"], "backend": "sim",
       "device": 0, "fell_back": false, "items": 2, "chunks": 1, "uploads": 1, "downloads": 1,
       "read_backs": 2, "steps": [{"op": "table.read"}, {"id": ""}, {"id": "total", "result": {"sum": 6.0}}]},
      {"status": "ok", "backend": "cpu", "device": null, "fell_back": true},
      {"input": "c\ufffd.tab", "status": "failed", "error": "table.read: cannot open the table"},
      {"status": "skipped"}],
      "transfers": {"total_uploads": 2, "total_downloads": 1}})");
  CHECK(report["jobs"][1]["reason"].get<std::string>() == "sim failed (injected kernel fault)");
  check_keys(
      report,
      "onepath params wall_ms phases_pct device_busy_pct exposed_transfer_pct recommendations");
  check_keys(report["transfers"],
             "total_upload_mb total_download_mb total_transfer_mb avg_upload_bandwidth_gbps "
             "avg_download_bandwidth_gbps redundant_uploads redundant_uploads_mb "
             "potential_savings_pct cache_hits cache_misses cache_efficiency hot_data");
  for (const Json& job : report["jobs"]) {
    check_keys(job,
               "input status error outputs backend device reason fell_back items chunks uploads "
               "downloads peak_device_mb steps");
    check_keys(job["phases_ms"], "read upload compute download write");
    check_keys(job["steps"][0], "id op ms result");
  }
  check_against(printed_by(*this, "schema report"), report);
}

TEST_CASE_FIXTURE(Shell, "schemas/ holds what `onepath schema` prints") {
  variables.clear();
  for (const std::string name : {"pipeline", "report", "history"}) {
    INFO("to renew it: onepath schema ", name, " > schemas/", name, ".schema.json");
    CHECK((onepath("schema " + name).out ==
           read_file(tree() / "share/onepath/schemas" / (name + ".schema.json"))));
  }
}

TEST_CASE_FIXTURE(Shell, "plan gives each job's path, memory and transfers, or why it would fail") {
  std::string megabyte = "x";
  for (int item = 0; item < 1 << 17; ++item) megabyte += " 1";
  folder.write("a.tab", megabyte);
  const Finished finished = onepath("plan p.json a.tab missing.tab --backend sim --json");
  CHECK(finished.status == 1);
  check_has(Json::parse(finished.out), R"({"jobs": [
      {"input": "a.tab", "outputs": ["out/a.tab"], "backend": "sim", "reason": "asked for by name",
       "items": 131072, "host_mb": 2.0, "device_mb": 2.0, "uploads": 1, "upload_mb": 1.0, "download_mb": 1.0},
      {"status": "failed", "error": "table.read: cannot open the table"}]})");
}

TEST_CASE_FIXTURE(Shell, "plan shows both paths' estimates, and the chunks that a run then makes") {
  std::string megabyte = "x";
  for (int item = 0; item < 1 << 17; ++item) megabyte += " 1";
  folder.write("a.tab", megabyte);
  const std::string rest = " p.json a.tab --backend sim --device-memory 1536K";
  const char* expected = R"({"jobs": [{"chunks": 4, "uploads": 4, "downloads": 4}]})";
  check_has(printed_by(*this, "plan" + rest + " --json"), expected);
  onepath("run" + rest + " --report r.json");
  check_has(Json::parse(read_file(folder / "r.json")), expected);

  variables[0].append(":").append(test_modules("toy"));
  write_pipeline(R"({"op": "test.costly", "seconds": 3})");
  check_has(printed_by(*this, "plan p.json b.tab --threads 2 --json"),
            R"({"jobs": [{"estimates_ms": {
      "cpu": {"total": 1500.0, "compute": 1500.0}, "toy": {"total": 1000.0, "startup": 1000.0}}}]})");
}

TEST_CASE_FIXTURE(Shell,
                  "plan, like run, shares a device's start-up only among jobs that will run") {
  variables[0].append(":").append(test_modules("toy"));
  write_pipeline(R"({"op": "test.costly", "seconds": 0.6})");
  const std::string line = "plan p.json a.tab b.tab --threads 1 --skip-existing --json";
  check_has(printed_by(*this, line), R"({"jobs": [{"backend": "toy"}]})");
  folder.write("out/b.tab", "");
  check_has(printed_by(*this, line), R"({"jobs": [{"backend": "cpu"}, {"status": "skipped"}]})");
}

TEST_CASE_FIXTURE(Shell, "ops and info give declarations and headers as JSON") {
  check_has(printed_by(*this, "ops bytes.add --json"), R"({"name": "bytes.add", "role": "compute",
      "inputs": [{"kind": "bytes"}], "kernels": ["cpu"],
      "params": [{"name": "amount", "type": "integer", "minimum": 0, "maximum": 255, "default": 1}]})");
  check_keys(printed_by(*this, "ops --json")["operators"][0], "name description params");
  check_has(
      printed_by(*this, "info a.tab --json"),
      R"({"reader": "table.read", "kind": "table", "items": 2, "buffers": [{"name": "x", "dtype": "float64", "shape": [2]}]})");
}

TEST_CASE_FIXTURE(
    Shell, "devices lists sim only when it is asked for, and says why a backend is unavailable") {
  CHECK(printed_by(*this, "devices --json")["backends"].size() == 2);
  variables[0] = "ONEPATH_PLUGIN_PATH=" + test_modules("toy").string();
  variables.insert(variables.end(), {"ONEPATH_SIM=devices=2,memory=256M", "TOY_UNPLUGGED=1"});
  check_has(printed_by(*this, "devices --json"), R"({"backends": [
      {"name": "cpu", "available": true}, {"name": "cuda"},
      {"name": "sim", "devices": [{"memory_mb": 256}, {"memory_mb": 256}]},
      {"name": "toy", "available": false, "reason": "it is unplugged"}]})");
}

TEST_CASE_FIXTURE(Shell,
                  "the default thread count follows OMP_NUM_THREADS, or else the CPU affinity") {
  const OneCpu one_cpu;
  CHECK(default_threads(*this) == 1);
  variables.emplace_back("OMP_NUM_THREADS=5,2");
  CHECK(default_threads(*this) == 5);
}

TEST_CASE_FIXTURE(Shell, "binding OpenMP's threads to cores does not lower their number") {
  const int unbound = default_threads(*this);
  variables.emplace_back("OMP_PROC_BIND=true");
  CHECK(default_threads(*this) == unbound);
}

}  // namespace onepath::test
