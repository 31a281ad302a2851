#include "check/trial.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <onepath/sdk/dtype.hpp>
#include <sstream>

#include "batch/batch.hpp"
#include "batch/jobs.hpp"
#include "errors.hpp"
#include "job/staged_file.hpp"

namespace onepath::cli {
namespace {

const std::byte* element_at(const core::Buffer& buffer, std::int64_t index) {
  const std::byte* at = static_cast<const std::byte*>(buffer.storage->host.get()) + buffer.offset;
  for (std::size_t axis = buffer.shape.size(); axis-- > 0; index /= buffer.shape[axis]) {
    at += index % buffer.shape[axis] * buffer.strides[axis];
  }
  return at;
}

template <class T>
bool are_close(const std::byte* first, const std::byte* second, std::size_t bytes,
               double tolerance) {
  for (std::size_t at = 0; at < bytes; at += sizeof(T)) {
    T a = 0;
    T b = 0;
    std::memcpy(&a, first + at, sizeof a);
    std::memcpy(&b, second + at, sizeof b);
    const bool is_close = std::abs(a - b) <= tolerance * std::max<double>(1, std::abs(a));
    if (!is_close && a != b && !(std::isnan(a) && std::isnan(b))) return false;
  }
  return true;
}

bool elements_agree(onepath_dtype dtype, const std::byte* a, const std::byte* b, double tolerance) {
  switch (dtype) {
    case ONEPATH_FLOAT32:
    case ONEPATH_COMPLEX64: return are_close<float>(a, b, size_of(dtype), tolerance);
    case ONEPATH_FLOAT64:
    case ONEPATH_COMPLEX128: return are_close<double>(a, b, size_of(dtype), tolerance);
    default: return std::memcmp(a, b, size_of(dtype)) == 0;
  }
}

std::string element_in_words(onepath_dtype dtype, const std::byte* at) {
  std::string words = "another value";
  guarded([&] {
    with_real_type(dtype, [&](auto value) {
      std::memcpy(&value, at, sizeof value);
      words = fmt::to_string(value);
    });
  });
  return words;
}

std::optional<std::string> buffer_difference(const core::Buffer& expected,
                                             const core::Buffer& found, double tolerance) {
  if (expected.dtype != found.dtype || expected.shape != found.shape) {
    return fmt::format("'{}' has another type or shape", expected.name);
  }
  std::int64_t count = 1;
  for (const std::int64_t size : expected.shape) count *= size;
  for (std::int64_t index = 0; index < count; ++index) {
    const std::byte* a = element_at(expected, index);
    const std::byte* b = element_at(found, index);
    if (elements_agree(expected.dtype, a, b, tolerance)) continue;
    return fmt::format("element {} of '{}' is {}, not {}", index, expected.name,
                       element_in_words(found.dtype, b), element_in_words(expected.dtype, a));
  }
  return std::nullopt;
}

}  // namespace

Outcome run_case(core::Runtime& runtime, const Case& tried) {
  const core::Registry& registry = runtime.registry();
  const auto pipeline =
      core::Pipeline::parse({{"steps", tried.steps}}, registry, {.is_in_memory = true});
  const core::StagingFolder folder(std::filesystem::temp_directory_path());
  core::BatchRequest request{.out = folder.path()};
  if (!tried.input.empty()) request.inputs = {std::filesystem::absolute(tried.input)};
  core::Job job = core::make_jobs(registry, pipeline, request)[0];
  const auto handover = std::make_shared<core::Handover>(core::Values(pipeline.steps.size()));
  job.handover = handover;
  core::Batch batch{runtime, pipeline, core::JobList(job)};
  core::Observer nobody;
  batch.run(nobody);
  const core::JobRecord& record = batch.records[0];
  if (record.status != core::JobRecord::Status::ok) {
    if (record.backend.empty()) throw Error(record.error, record.cause);
    throw FailedRun(record.error, record.cause);
  }

  Outcome outcome{handover->values, {}};
  std::erase(outcome.values, nullptr);
  for (const std::string& file : record.outputs) {
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    outcome.files[std::filesystem::path(file).filename()] = bytes.str();
  }
  return outcome;
}

std::optional<std::string> difference(const Outcome& expected, const Outcome& found,
                                      double tolerance) {
  if (expected.files != found.files) return "the files differ";
  for (std::size_t i = 0; i < expected.values.size(); ++i) {
    const core::Value& value = *found.values.at(i);
    if (value.buffers.size() != expected.values[i]->buffers.size()) return "it has other buffers";
    for (const core::Buffer& buffer : expected.values[i]->buffers) {
      if (auto words = buffer_difference(buffer, value.at(buffer.name), tolerance)) return words;
    }
  }
  return std::nullopt;
}

}  // namespace onepath::cli
