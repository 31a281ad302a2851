// The parameter "returns": which points take part, by their place among their pulse's returns.
#pragma once

#include "cloud.hpp"

namespace onepath::terrain {

class Returns {
 public:
  static void plan(const Value& cloud) {
    if (!are_numbered(cloud)) return;
    points::read_scalar_column(cloud, number_column);
    points::read_scalar_column(cloud, total_column);
  }

  explicit Returns(const Run& run)
      : are_numbered_(are_numbered(run.input())),
        number_(run.input()[are_numbered_ ? number_column : "x"]),
        total_(run.input()[are_numbered_ ? total_column : "x"]),
        first_(is_chosen(run, "first")),
        intermediate_(is_chosen(run, "intermediate")),
        last_(is_chosen(run, "last")),
        only_(is_chosen(run, "only")) {}

  // A point whose return is not known takes part.
  ONEPATH_INLINE bool operator()(std::size_t row) const {
    if (!are_numbered_) return true;
    const double number = number_.raw(row);
    const double total = total_.raw(row);
    if (number == 0 || total == 0) return true;
    if (total == 1) return only_;
    if (number == 1) return first_;
    return number == total ? last_ : intermediate_ && number < total;
  }

 private:
  static constexpr const char* number_column = "return_number";
  static constexpr const char* total_column = "number_of_returns";

  static bool are_numbered(const Value& cloud) {
    return cloud.has(number_column) && cloud.has(total_column);
  }

  static bool is_chosen(const Call& call, const char* name) {
    const auto chosen = call.param<std::vector<std::string>>("returns");
    return chosen.empty() || std::find(chosen.begin(), chosen.end(), name) != chosen.end();
  }

  bool are_numbered_;
  points::ScaledColumn number_;
  points::ScaledColumn total_;
  bool first_;
  bool intermediate_;
  bool last_;
  bool only_;
};

}  // namespace onepath::terrain
