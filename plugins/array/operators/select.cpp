// array.select
#include "operators/array.hpp"

namespace onepath::array {
namespace {

struct Select : OnlyViews {
  static Declaration declare() {
    return declaration(
        "array.select", "Take a member of an archive, a field of records, or a named column.",
        {{.name = "key", .type = Type::string, .doc = "Its name.", .required = true}});
  }

  static void plan(const Plan& plan) {
    const Value input = plan.input();
    const auto key = plan.param<std::string>("key");
    if (is_sparse(input)) plain_buffer(input);
    estimate_pass(plan, 0, 0);
    const auto columns = input.attribute<std::vector<std::string>>("columns");
    const std::vector<std::string> names = columns.value_or(input.buffer_names());
    const auto found = std::ranges::find(names, key);
    if (found == names.end()) {
      throw Error(fmt::format("there is no '{}'; the input has {}", key, fmt::join(names, ", ")));
    }
    const std::string buffer = columns ? plain_buffer(input) : key;
    View view = View::of(input[buffer]);
    if (columns) view = view.at(numeric::axis_of(-1, view.shape), found - names.begin());
    add_view(plan.output(), data_buffer, input, buffer, view);
  }
};

ONEPATH_OPERATOR(Select);

}  // namespace
}  // namespace onepath::array
