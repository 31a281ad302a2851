// reference.features: points.features with the plain kernel, which the tuned ones are held to.
#include "features/features.hpp"
#include "features/plain_kernel.hpp"

namespace onepath::points {
namespace {

struct Reference : Features {
  static Declaration declare() {
    Declaration declared = Features::declare();
    declared.name = "reference.features";
    return declared;
  }
  static void run(const Run& run) { plain_features(run); }
};

ONEPATH_OPERATOR(Reference);

}  // namespace
}  // namespace onepath::points
