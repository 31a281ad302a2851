// array.read
#include <onepath/sdk/array.hpp>
#include <onepath/sdk/registration.hpp>

#include "array_io/source.hpp"
#include "files/fail.hpp"
#include "npy/header.hpp"
#include "npz/reader.hpp"

namespace onepath::array {
namespace {

struct Read {
  static Declaration declare() {
    return {.name = "array.read",
            .doc = "Read a .npy, .npz, Matrix Market or CSV file, dense or sparse.",
            .role = Role::reader,
            .outputs = {{"array", kind}},
            .params = {{.name = "key", .type = Type::string, .doc = "Members.", .list = true},
                       numeric::dtype_param("Convert to this type."),
                       {"dense", Type::boolean, "Read a sparse matrix as dense.", "false"}},
            .extensions = {"npy", "npz"}};
  }

  static std::unique_ptr<Source> open(const Call& call, const codec::InputFile& file) {
    return call.extension() == "npz" ? open_npz(call, file) : open_npy(call, file);
  }

  static void plan(const Plan& plan) {
    const codec::InputFile file(plan.path());
    open(plan, file)->plan(plan);
  }

  static void run(const Run& run) {
    const codec::InputFile file(run.path());
    open(run, file)->load(run);
  }
};

ONEPATH_OPERATOR(Read);

}  // namespace
}  // namespace onepath::array
