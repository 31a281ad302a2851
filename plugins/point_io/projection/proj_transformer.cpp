#include <fmt/core.h>

#include "point_io/projection/proj.hpp"
#include "point_io/projection/proj_context.hpp"

namespace onepath::points {
namespace {

class ProjTransformer : public Transformer {
 public:
  ProjTransformer(const std::string& source, const std::string& target)
      : source_(context_.crs(source)), target_(context_.crs(target)), operation_(find(nullptr)) {
    if (operation_) {
      operation_.reset(
          ONEPATH_PROJ(proj_normalize_for_visualization)(context_.get(), operation_.get()));
    }
    if (operation_) return;
    throw Error(fmt::format(
        R"(PROJ knows no way from '{}' to '{}'; if the first is wrong, give "source_crs")",
        ProjContext::name_of(source_.get()), ProjContext::name_of(target_.get())));
  }

  End source() const override { return end_of(source_.get()); }
  End target() const override { return end_of(target_.get()); }
  bool is_ballpark() const override { return !find("ALLOW_BALLPARK=NO"); }

  void transform(std::span<std::array<double, 3>> positions) override {
    if (positions.empty()) return;
    static const auto transform_all = ONEPATH_PROJ(proj_trans_generic);
    auto& [x, y, z] = positions.front();
    const std::size_t stride = sizeof positions.front();
    const std::size_t count = positions.size();
    transform_all(operation_.get(), PJ_FWD, &x, stride, count, &y, stride, count, &z, stride, count,
                  nullptr, 0, 0);
  }

 private:
  ProjObject find(const char* option) const {
    const char* const options[] = {option, nullptr};
    return ProjContext::own(ONEPATH_PROJ(proj_create_crs_to_crs_from_pj)(
        context_.get(), source_.get(), target_.get(), nullptr, options));
  }

  End end_of(const PJ* crs) const {
    constexpr double earth_radius = 6378137;
    const ProjObject horizontal = context_.horizontal_part(crs);
    const ProjObject axes = ProjContext::own(
        ONEPATH_PROJ(proj_crs_get_coordinate_system)(context_.get(), horizontal.get()));
    const auto axis_info = ONEPATH_PROJ(proj_cs_get_axis_info);
    double unit = 1;  // in metres or radians
    axis_info(context_.get(), axes.get(), 0, nullptr, nullptr, nullptr, &unit, nullptr, nullptr,
              nullptr);
    return {ProjContext::name_of(crs),
            ProjContext::is_geographic(horizontal.get()) ? unit * earth_radius : unit};
  }

  ProjContext context_;
  ProjObject source_;
  ProjObject target_;
  ProjObject operation_;
};

}  // namespace

std::unique_ptr<Transformer> make_transformer(const std::string& source,
                                              const std::string& target) {
  return std::make_unique<ProjTransformer>(source, target);
}

}  // namespace onepath::points
