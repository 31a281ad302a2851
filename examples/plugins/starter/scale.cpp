// starter.scale, for the CPU and for CUDA.
#include <onepath/sdk.hpp>
#include <onepath/sdk/array.hpp>

namespace {

using namespace onepath;

// The array may be a view, such as a slice. Elements reads it whatever its strides.
template <class From, class To>
void multiply(const Run& call, const Buffer& input, To* to) {
  const Elements<const From> from(input);
  const auto factor = call.param<To>("factor");
  for_each(call, input.size(),
           [=] ONEPATH_SHARED(std::size_t i) { to[i] = static_cast<To>(from[i]) * factor; });
}

struct Scale {
  static Declaration declare() {
    return {.name = "starter.scale",
            .doc = "Multiply an array by a factor.",
            .inputs = {{"array", array::kind}},
            .outputs = {{"array", array::kind}},
            .params = {{.name = "factor",
                        .type = Type::number,
                        .doc = "What to multiply by.",
                        .default_json = "2"}}};
  }

  // Says what the kernel reads and makes, and how long that takes. It sees no data.
  static void plan(const Plan& plan) {
    const Buffer input = plan.input().read(array::plain_buffer(plan.input()));
    const bool is_single = input.dtype() == ONEPATH_FLOAT32;
    plan.output().add("data", is_single ? ONEPATH_FLOAT32 : ONEPATH_FLOAT64, input.shape());
    plan.estimate("cpu", 1e-9 * static_cast<double>(input.size()));
    plan.estimate("cuda", 1e-11 * static_cast<double>(input.size()));
  }

  static void run(const Run& call) {
    const Buffer input = call.input()[array::plain_buffer(call.input())];
    with_real_type(input.dtype(), [&]<class From>(From) {
      using To = std::conditional_t<std::is_same_v<From, float>, float, double>;
      multiply<From>(call, input, call.output()["data"].as<To>());
    });
  }
};

ONEPATH_OPERATOR(Scale);

}  // namespace
