// Reads a PDAL pipeline's stages, with their types and inputs settled as PDAL settles them.
#pragma once

#include "stage.hpp"

namespace onepath::pdal {

// `settings` replace options, each as TYPE.OPTION=VALUE or stage.TAG.OPTION=VALUE. Keys beside
// "pipeline" go to `findings`. Throws a UsageError with the fault's JSON pointer.
std::vector<Stage> read_stages(const Json& document, const std::vector<std::string>& settings,
                               std::vector<Finding>& findings);

}  // namespace onepath::pdal
