// What the operators ask of a path. Each half of the plugin defines these for its own.
#pragma once

#include <onepath/sdk/call.hpp>

#include "formula/program.hpp"

namespace onepath::expr {

struct Launch;

void require_compiler();
void execute(const Run& run, const formula::Program& program);
void execute(const Run& run, const Launch& launch);

// Makes the output of the input's points whose flag is set.
void keep_flagged(const Run& run, const bool* flags);

// What the first kernel of a process may take to compile.
inline constexpr double compile_seconds = 0.2;

}  // namespace onepath::expr
