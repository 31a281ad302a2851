// Turns a PDAL pipeline into one of ours, and tells what it could not carry over.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "finding.hpp"
#include "modules/registry.hpp"

namespace onepath::pdal {

struct Import {
  core::Json steps;  // valid, and without whatever is missing
  std::vector<Finding> findings;
  std::string input;  // the file that PDAL would read first; empty if it names none
  std::string out;    // the folder to which the writers' paths are relative; likewise
};

struct Request {
  core::Json document;
  std::vector<std::string> settings;  // such as filters.smrf.slope=0.2
  std::filesystem::path folder;       // where the result will be saved
};

// Throws a UsageError if the document is no pipeline.
Import import_pipeline(const Request& request, const core::Registry& registry);

}  // namespace onepath::pdal
