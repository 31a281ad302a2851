// Runs pipelines on files, through the engine, as the command line does.
#pragma once

#include <filesystem>
#include <map>

#include "clouds.hpp"
#include "job/job.hpp"
#include "las/envelope.hpp"
#include "runtime/settings.hpp"

namespace onepath::test {

// Each field of a LAS file, raw, by name.
using Columns = std::map<std::string, std::vector<double>>;

las::Envelope envelope_for(const Cloud& cloud, int point_format = 6);
void write_cloud(const std::filesystem::path& file, const Cloud& cloud,
                 const las::Envelope& envelope, const Columns& uint16_columns = {});
Columns read_columns(const std::filesystem::path& file);

// `steps` are JSON objects with commas between them. `input` may be empty.
core::JobRecord run_steps(const std::string& steps, const std::filesystem::path& input,
                          const std::filesystem::path& out,
                          const core::Settings& settings = {"cpu"});

struct Features {
  Columns columns;
  core::JobRecord record;
};

// All 17 features. `neighborhood` is JSON such as `"k": 20`. Throws if the job fails.
Features features_of(const Cloud& cloud, const std::string& neighborhood,
                     const core::Settings& settings = {"cpu"},
                     const std::string& op = "points.features");

inline std::string by_k(int k) { return "\"k\": " + std::to_string(k); }
std::string by_radius(double radius);

}  // namespace onepath::test
