// PROJ, which is loaded on first use.
#pragma once

#include <proj.h>

#include <memory>
#include <string>

#include "numeric/late_library.hpp"

#define ONEPATH_PROJ(name) ONEPATH_LATE(::onepath::points::proj_library(), name)

namespace onepath::points {

const numeric::LateLibrary& proj_library();

using ProjObject = std::unique_ptr<PJ, decltype(&proj_destroy)>;

// For one thread at a time, and it must outlive its objects. It never uses the network, and prints
// nothing.
class ProjContext {
 public:
  ProjContext();
  ProjContext(const ProjContext&) = delete;
  ProjContext& operator=(const ProjContext&) = delete;

  PJ_CONTEXT* get() const { return context_.get(); }

  static ProjObject own(PJ* object) { return {object, ONEPATH_PROJ(proj_destroy)}; }

  ProjObject crs(const std::string& definition);
  ProjObject horizontal_part(const PJ* crs) const;
  static bool is_geographic(const PJ* horizontal);
  static std::string name_of(const PJ* object);

  const std::string& last_complaint() const { return complaint_; }

 private:
  ProjObject in_unit(ProjObject crs, const std::string& unit_code) const;

  std::string complaint_;
  std::unique_ptr<PJ_CONTEXT, decltype(&proj_context_destroy)> context_;
};

}  // namespace onepath::points
