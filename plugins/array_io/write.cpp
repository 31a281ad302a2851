// array.write
#include <onepath/sdk/array.hpp>
#include <onepath/sdk/registration.hpp>

#include "array_io/payload.hpp"

namespace onepath::array {
namespace {

struct Write {
  static Declaration declare() {
    return {.name = "array.write",
            .doc = "Write a .npy, .npz, Matrix Market or CSV file, as the extension says.",
            .role = Role::writer,
            .inputs = {{.name = "arrays", .kind = kind, .repeated = true}},
            .params = {{"key", Type::string, "The name."},
                       {"compress", Type::boolean, "Deflate the members of an .npz.", "false"}},
            .extensions = {"npy", "npz"},
            .default_path = "{stem}.npy"};
  }

  static void plan(const Plan& plan) {
    const Payload payload = payload_of(plan, true);
    if (plan.extension() == "npy") check_npy(payload);
    plan.estimate("cpu", static_cast<double>(payload.bytes()) * 0.4e-9);
  }

  static void run(const Run& run) {
    (run.extension() == "npy" ? write_npy : write_npz)(run, payload_of(run, false));
  }
};

ONEPATH_OPERATOR(Write);

}  // namespace
}  // namespace onepath::array
