// Makes a pipeline of the words of `onepath apply`: "points.features:k=30 tile.laz".
#pragma once

#include "pipeline/pipeline.hpp"

namespace onepath::core {

// The step that "OP:key=value,..." stands for. Throws a UsageError.
Json step_of_shorthand(const std::string& word, const Operator& op);

// Takes the leading operators off `words`, which leaves the inputs. A reader goes before them and
// a writer after, unless they have their own; `out` helps to choose. Throws a UsageError.
Pipeline take_shorthand(std::vector<std::string>& words, const Registry& registry,
                        const std::filesystem::path& out, const Overrides& overrides = {});

}  // namespace onepath::core
