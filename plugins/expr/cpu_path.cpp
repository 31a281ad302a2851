#include "expr/launch.hpp"
#include "expr/path.hpp"
#include "formula/interpreter.hpp"

namespace onepath::expr {

void require_compiler() {}  // the interpreter needs none

void execute(const Run& run, const formula::Program& program) { interpret(run, program); }

void execute(const Run& run, const Launch& launch) {
  for (const formula::Program& program : launch.programs()) interpret(run, program);
}

}  // namespace onepath::expr
