// kernel
#include <onepath/sdk/registration.hpp>

#include "expr/launch.hpp"
#include "expr/path.hpp"

namespace onepath::expr {
namespace {

Param formulas_param(const char* name, const char* doc, const char* default_json = "") {
  return {.name = name,
          .type = Type::json,
          .doc = doc,
          .default_json = default_json,
          .list = true,
          .formula = true};
}

std::vector<Param> kernel_params() {
  return {
      {.name = "source",
       .type = Type::string,
       .doc = "CUDA C++, as a text or its lines.",
       .list = true},
      {.name = "file",
       .type = Type::string,
       .doc = "A .cu, .ptx or .cubin file.",
       .excludes = "source",
       .file = true},
      {.name = "entry", .type = Type::string, .doc = "The kernel's name.", .required = true},
      {.name = "outputs",
       .type = Type::json,
       .doc =
           "Objects with a name, a dtype and a shape, which default to out and the first input's.",
       .default_json = "{}",
       .list = true,
       .formula = true},
      formulas_param("args",
                     "Names of inputs and outputs, numbers and constant formulas. By default the "
                     "inputs, the outputs, and the first output's size if there is room for it."),
      formulas_param("grid", "Blocks along x, y and z. By default a thread for each element."),
      formulas_param("block", "Threads along x, y and z.", "256"),
      {.name = "shared_memory",
       .type = Type::json,
       .doc = "Bytes of dynamic shared memory for each block.",
       .default_json = "0",
       .formula = true},
      {.name = "options", .type = Type::string, .doc = "NVRTC's, such as -DN=4.", .list = true},
      {.name = "formula",
       .type = Type::string,
       .doc = "What the CPU computes instead, for each output. Without it, a job needs CUDA.",
       .list = true,
       .formula = true}};
}

struct Kernel {
  static Declaration declare() {
    return {.name = "kernel",
            .doc = "Run a CUDA kernel of your own on arrays. It needs --allow-code.",
            .inputs = {{.name = "arrays", .kind = array::kind, .optional = true, .repeated = true}},
            .outputs = {{"result", array::kind}},
            .params = kernel_params(),
            .deterministic = false,
            .runs_user_code = true};
  }

  static void check(const Call& call) {
    if (const auto name = call.optional_param<std::string>("file")) {
      if (!name->ends_with(".cu") && !name->ends_with(".ptx") && !name->ends_with(".cubin")) {
        throw Error("'file' must be a .cu, .ptx or .cubin file");
      }
      if (!std::filesystem::is_regular_file(*name)) throw Error("there is no file " + *name);
    } else if (!call.optional_param<std::vector<std::string>>("source")) {
      throw Error("give the code as 'source' or 'file'");
    }
    if (!Launch::has_source(call) && call.optional_param<std::vector<std::string>>("options")) {
      throw Error("'options' are for source code, and the file is compiled already");
    }
    Launch::check(call);
  }

  static void plan(const Plan& plan) {
    const Launch launch(plan);
    for (const Launch::Result& result : launch.results) {
      plan.output().add(result.buffer, result.dtype, result.shape);
    }
    for (const Subject& input : launch.inputs) {
      for (const Member& member : input.members) input.input.read(member.name);
    }
    for (const Argument& argument : launch.arguments()) {
      const auto* view = std::get_if<View>(&argument.value);
      if (view != nullptr && !view->is_dense()) plan.reserve_scratch(view->bytes());
    }
    launch.geometry();  // to refuse a wrong one before any work

    double cpu_seconds = 0;
    double cuda_seconds = 0;
    const std::vector<formula::Program> programs = launch.programs();
    for (const formula::Program& program : programs) {
      cpu_seconds += program.cpu_seconds();
      cuda_seconds += program.cuda_seconds();
    }
    if (programs.empty())
      plan.rule_out("cpu", "its code is CUDA, and it has no 'formula' for the CPU");
    plan.estimate("cpu", cpu_seconds);
    plan.estimate("cuda", cuda_seconds);
    if (Launch::has_source(plan)) plan.estimate_startup("cuda", "NVRTC", compile_seconds);
  }

  static void prepare(const Call& call) {
    if (Launch::has_source(call)) require_compiler();
  }

  static void run(const Run& run) { execute(run, Launch(run)); }
};

ONEPATH_OPERATOR(Kernel);

}  // namespace
}  // namespace onepath::expr
