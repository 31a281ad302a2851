// Turns the files, folders and lists that a user names into a sorted list of files.
#pragma once

#include <filesystem>
#include <vector>

#include "job/input_list.hpp"
#include "pipeline/pipeline.hpp"

namespace onepath::core {

// Folders are searched for the extensions of the pipeline's readers, leaving out `out`. Throws a
// UsageError if an argument gives no file.
InputList find_inputs(const std::vector<std::string>& arguments, const Registry& registry,
                      const Pipeline& pipeline, const std::filesystem::path& out);

}  // namespace onepath::core
