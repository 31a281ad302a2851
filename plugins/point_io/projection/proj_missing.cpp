// Stands in for PROJ in a build without its header.
#include "point_io/projection/proj.hpp"

namespace onepath::points {
namespace {

constexpr const char* no_proj =
    R"(PROJ is not available in this build; to use "crs" or "source_crs", install libproj-dev )"
    "and build again";

}  // namespace

std::unique_ptr<Transformer> make_transformer(const std::string&, const std::string&) {
  throw Error(no_proj);
}

StatedCrs look_up_crs(const std::string&) { throw Error(no_proj); }

}  // namespace onepath::points
