// Operators' declarations as JSON: for `onepath ops`, and as the schema of pipelines.
#pragma once

#include "modules/registry.hpp"

namespace onepath::core {

Json describe(const Operator& op);
Json pipeline_schema(const Registry& registry);

}  // namespace onepath::core
