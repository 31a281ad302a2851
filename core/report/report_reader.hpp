// Reads a report job by job.
#pragma once

#include <filesystem>
#include <functional>
#include <istream>

#include "report/summary.hpp"

namespace onepath::core {

// `stored` is the job as the file has it, with any fields that this onepath does not know.
using JobVisitor = std::function<void(const JobFigures& job, const Json& stored)>;

// What follows from the jobs is summed up anew. Throws a UsageError that names the file and the
// fault.
Summary read_report(const std::filesystem::path& file, const JobVisitor& visit = {});
Summary read_report(std::istream& stream, const std::filesystem::path& file,
                    const JobVisitor& visit);

// Throws a UsageError unless `document` says that it has a version up to `newest`. `kind` names it.
void require_version(const Json& document, int newest, std::string_view kind);

}  // namespace onepath::core
