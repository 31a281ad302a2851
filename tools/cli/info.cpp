// `onepath info`: what a reader's probe finds in a file.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <onepath/sdk/dtype.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "job/job_plan.hpp"
#include "listing.hpp"
#include "pipeline/shorthand.hpp"
#include "report/units.hpp"

namespace onepath::cli {
namespace {

// By the SDK's convention, names that start with '@' are a format's own business.
core::Json public_part(const core::Attributes& attributes) {
  const core::Json all = attributes.to_json();
  core::Json shown = core::Json::object();
  for (const auto& entry : all.items()) {
    if (!entry.key().starts_with('@')) shown[entry.key()] = entry.value();
  }
  return shown;
}

core::Json probe(const core::Registry& registry, const core::Operator& reader,
                 const std::filesystem::path& file, const std::string& params) {
  const core::Json step = core::step_of_shorthand(reader.name + ":" + params, reader);
  const auto pipeline = core::Pipeline::parse({{"steps", core::Json::array({step})}}, registry);
  core::Runtime runtime(registry, {});
  const core::Job job{file, {file}};
  const core::DryRun dry_run(runtime, pipeline, job);
  const core::JobPlan plan(dry_run.context());
  const core::Value& value = *plan[0].outputs[0];

  core::Json found{{"file", file.string()},
                   {"reader", step["op"]},
                   {"kind", value.kind},
                   {"items", plan.items()}};
  found["attributes"] = public_part(value.attributes);
  found["buffers"] = core::Json::array();
  for (const core::Buffer& buffer : value.buffers) {
    if (buffer.name.starts_with('@')) continue;
    found["buffers"].push_back({{"name", buffer.name},
                                {"dtype", name_of(buffer.dtype)},
                                {"shape", buffer.shape},
                                {"attributes", public_part(buffer.attributes)}});
  }
  return found;
}

void print_found(const core::Json& found) {
  core::Json header{
      {"file", found["file"]}, {"kind", found["kind"]}, {"items", core::grouped(found["items"])}};
  header.update(found["attributes"]);
  print_listing(header, 0);
  core::Json buffers;
  for (const core::Json& buffer : found["buffers"]) {
    std::string words =
        fmt::format("{} [{}]", in_words(buffer["dtype"]), in_words(buffer["shape"]));
    if (!buffer["attributes"].empty()) words += ", " + in_words(buffer["attributes"]);
    buffers[buffer["name"].get<std::string>()] = words;
  }
  fmt::print("\n");
  print_listing(buffers, 2);
}

}  // namespace

int info(Arguments& arguments) {
  arguments.add_flag("json", "print JSON");
  arguments.add_option("as", "KIND", "points, array or image (default: what its format suggests)");
  arguments.add_option("set", "NAME=VALUE,...", "parameters of the reader, such as max_pixels");
  if (!arguments.parse(1, 1)) return success;
  const core::Registry registry = arguments.load_registry();
  const std::string& file = arguments.operands()[0];
  try {
    const std::optional<std::string> kind = arguments.text("as");
    const core::Operator& reader =
        kind ? registry.operator_named(*kind + ".read") : registry.reader_for(file);
    const core::Json found = probe(registry, reader, file, arguments.text("set").value_or(""));
    arguments.has("json") ? print_json(found) : print_found(found);
  } catch (const core::UsageError&) {
    throw;
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", file, error.what()));
  }
  return success;
}

}  // namespace onepath::cli
