#include <nlohmann/json.hpp>

#include "batch/report.hpp"

namespace onepath::core {
namespace {

Json field(const Json& type, const char* description) {
  return {{"description", description}, {"type", type}};
}

Json count(const char* description) { return field("integer", description); }
Json number(const char* description) { return field("number", description); }
Json text(const char* description) { return field("string", description); }

Json or_null(Json schema) {
  schema["type"] = Json::array({schema["type"], "null"});
  return schema;
}

Json list(const char* description, const Json& items) {
  Json schema = field("array", description);
  schema["items"] = items;
  return schema;
}

// Every property is required. Later versions may add more.
Json object(const char* description, const Json& properties) {
  Json schema = field("object", description);
  for (const auto& entry : properties.items()) schema["required"].push_back(entry.key());
  schema["properties"] = properties;
  return schema;
}

Json phases(const char* description) {
  return object(description, {{"read", number("Readers.")},
                              {"upload", number("Copies to the device.")},
                              {"compute", number("Compute steps.")},
                              {"download", number("Copies from the device.")},
                              {"write", number("Writers.")}});
}

Json step_schema() {
  return object("One step of the pipeline, for one set of swept or random values.",
                {{"id", text("Its id, or an empty string.")},
                 {"op", text("Its operator.")},
                 {"values", field("object", "The swept and random values that it depends on.")},
                 {"ms", number("Its time. On a device, this is measured by events, and small jobs "
                               "that went together each get an equal part.")},
                 {"result", field("object", "Its small findings.")},
                 {"warnings", list("Its warnings.", text("A warning."))}});
}

Json job_schema() {
  Json status = text("How it ended.");
  status["enum"] = {"ok", "failed", "skipped"};
  return object(
      "One job.",
      {{"input", or_null(text("Its input file; null if the pipeline takes none."))},
       {"status", status},
       {"error", or_null(text("Why it failed."))},
       {"outputs", list("The files that it wrote.", text("A path."))},
       {"backend", or_null(text("Its path; null if it ended before one was chosen."))},
       {"device",
        or_null(count("The index of its device, or of its first chunk's; null on the CPU."))},
       {"reason", text("Why it took that path.")},
       {"fell_back", field("boolean", "Whether a device failed and the job ran again on the CPU.")},
       {"items", count("The points, pixels or elements read, but for shared inputs.")},
       {"chunks", count("The pieces in which it was computed.")},
       {"cutting_ms", number("The host's time for finding, filling and joining its chunks, summed "
                             "over those that were in flight together. It is in no phase.")},
       {"uploads", count("Batches of copies to the device.")},
       {"downloads", count("Batches of copies from the device.")},
       {"read_backs", count("Copies of at most 4 KiB that a kernel waited for.")},
       {"peak_device_mb", number("The most memory that it held on any one device.")},
       {"phases_ms", phases("The time of each phase.")},
       {"steps", list("Its steps, in the pipeline's order.", step_schema())}});
}

Json transfers_schema() {
  return object(
      "Copies between the host and devices, over all jobs. One that small jobs shared counts once "
      "here, and once for each of them.",
      {{"total_uploads", count("Batches of copies to a device.")},
       {"total_downloads", count("Batches of copies from a device.")},
       {"total_upload_mb", number("The size of the uploads.")},
       {"total_download_mb", number("The size of the downloads.")},
       {"total_transfer_mb", number("The size of both.")},
       {"avg_upload_bandwidth_gbps", number("The uploads' size over their time.")},
       {"avg_download_bandwidth_gbps", number("The downloads' size over their time.")},
       {"total_read_backs", count("Copies of at most 4 KiB, which the figures above leave out.")},
       {"redundant_uploads",
        count("Uploads of a shared input that the device's cache had dropped.")},
       {"redundant_uploads_mb", number("Their size.")},
       {"potential_savings_pct", number("Their share of the uploaded bytes.")},
       {"cache_hits", count("Uploads of shared inputs avoided because they were on the device.")},
       {"cache_misses", count("Uploads of shared inputs that were not on the device.")},
       {"cache_efficiency",
        number("The percentage of uploads that a larger cache would have saved.")},
       {"hot_data", field("array", "Buffers that several jobs used.")}});
}

}  // namespace

Json report_schema() {
  Json version = count("The version of this format.");
  version["const"] = report_version;
  Json schema{{"$schema", "https://json-schema.org/draft/2020-12/schema"},
              {"title", "onepath report"}};
  schema.update(object(
      "Times are milliseconds, MB is 2^20 bytes, and gbps is 10^9 bytes a second.",
      {{"version", version},
       {"onepath", text("The version of onepath that ran.")},
       {"host", object("The machine.",
                       {{"cpu", field("object", "The processor, as `onepath devices` shows it.")},
                        {"threads", count("The threads used.")},
                        {"devices", field("array", "The devices used.")},
                        {"peak_memory_mb", number("The most memory that the process held.")}})},
       {"params", field("object", "The pipeline's parameters.")},
       {"wall_ms", number("The time of the whole run.")},
       {"jobs", list("The jobs, in the order of their inputs.", job_schema())},
       {"phases_pct", phases("Each phase's share of the time of all phases.")},
       {"device_busy_pct", number("From the first upload to the last download, the share of time "
                                  "with a kernel running, averaged over the devices used.")},
       {"exposed_transfer_pct",
        number("In that span, the share with a copy running and no kernel.")},
       {"transfers", transfers_schema()},
       {"recommendations", field("array", "Changes that would make the run faster.")}}));
  return schema;
}

}  // namespace onepath::core
