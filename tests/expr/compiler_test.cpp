// What NVRTC can show without a GPU.
#include "expr/cuda/user_code.hpp"
#include "formula/functions.hpp"
#include "formula/jit/generator.hpp"
#include "support/environment.hpp"
#include "support/scratch_folder.hpp"
#include "support/skipping.hpp"
#include "support/text_checks.hpp"

namespace onepath::test {
namespace {

using formula::Builder, formula::Op, formula::Term, formula::Wire, numeric::View;

std::string why_no_nvrtc() {
  try {
    jit::require_compiler();
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

[[maybe_unused]] const bool registered = skip_suite_if("nvrtc", why_no_nvrtc);

struct WithCompiler {
  static jit::Unit user(const std::string& source, const std::string& entry = "k",
                        const std::vector<std::string>& options = {}) {
    return expr::user_unit("mine.cu", source, entry, options);
  }

  static std::string error_of(const jit::Unit& unit) {
    return message_of([&] { jit::compile(unit, 80); });
  }

  ScratchFolder folder;
  ScopedVariable cache{"ONEPATH_CACHE_DIR", folder / "cache"};
};

formula::GeneratedKernel scaling_kernel(std::int64_t size, float gain) {
  Builder builder;
  const View view = View::dense(nullptr, ONEPATH_FLOAT32, {size});
  const Wire scaled = Term::load(builder, {0, view}).re * builder.constant(gain);
  return generate_kernel(builder.finish({size}, {Term::of(scaled).sink(view)}), nullptr);
}

TEST_CASE("a kernel's source is the same for any size and constant, until its index overflows") {
  CHECK(scaling_kernel(10, 2).unit.source == scaling_kernel(1 << 30, 0.5).unit.source);
  CHECK(scaling_kernel(10, 2).words != scaling_kernel(10, 3).words);
  CHECK(scaling_kernel(std::int64_t{1} << 31, 2).unit.source == Containing{"Index = UInt64"});
}

TEST_CASE("a parameter takes only what it can hold") {
  const auto takes = [](const expr::Parameter& parameter, const auto& value) {
    return message_of([&] { parameter.bytes_for({"a", value}); }) != Containing{"cannot take 'a'"};
  };
  const View floats = View::dense(nullptr, ONEPATH_FLOAT32, {1});
  CHECK(takes({8, "float const*"}, floats));
  CHECK(takes({8, "float4*"}, floats));
  CHECK(!takes({8, "double const*"}, floats));
  CHECK(!takes({8, "long"}, floats));
  CHECK(!takes({4}, floats));
  CHECK(!takes({8, "float*"}, 1.0));
  CHECK(!takes({4, "int"}, 0.5));
  CHECK(!takes({4, "int"}, std::int64_t{1} << 31));
  CHECK(!takes({4, "unsigned int"}, std::int64_t{-1}));
  CHECK(expr::Parameter{4, "float"}.bytes_for({"", std::int64_t{1}}) == 0x3f800000);
  CHECK(expr::Parameter{4}.bytes_for({"", 1.0}) == 0x3f800000);
  CHECK(expr::Parameter{4}.bytes_for({"", std::int64_t{-1}}) == 0xffffffff);
}

TEST_SUITE("nvrtc") {
  TEST_CASE_FIXTURE(WithCompiler, "a kernel compiles with each type, layout and kind of function") {
    const Shape grid{6, 8};
    Builder builder;
    std::vector<formula::Sink> sinks;
    for (const onepath_dtype dtype : all_dtypes) {
      const View dense = View::dense(nullptr, dtype, grid);
      const std::array terms{Term::load(builder, {0, dense}),
                             Term::load(builder, {1, View::dense(nullptr, dtype, {6, 1})})};
      for (const char* name : {"add", "power", "equal"}) {
        sinks.push_back(call_function(name, terms).stored(dtype).sink(dense));
      }
      for (const char* name : {"floor_divide", "remainder", "maximum", "logaddexp", "hypot"}) {
        if (!numeric::holds_complex(dtype)) sinks.push_back(call_function(name, terms).sink(dense));
      }
    }
    for (const onepath_dtype dtype : {ONEPATH_FLOAT32, ONEPATH_FLOAT64}) {
      const View dense = View::dense(nullptr, dtype, grid);
      for (const char* name : {"cbrt", "log2", "log10", "erf", "rint"}) {
        sinks.push_back(
            call_function(name, std::array{Term::load(builder, {0, dense})}).sink(dense));
      }
    }
    const Wire place = builder.fetch(
        Op::coordinate, {formula::Source::no_buffer, {nullptr, 0, ONEPATH_INT64, grid, {0, 1}}});
    const formula::Program program =
        builder.finish(grid, sinks, {{(place < place.like(0)).id, "never"}});
    CHECK(jit::compile(generate_kernel(program, nullptr).unit, 80).image.starts_with("\177ELF"));
  }

  TEST_CASE_FIXTURE(WithCompiler, "dense elements move 16 bytes at a time") {
    constexpr int unknown_gpu = 9990;  // which gets PTX
    const std::string ptx = jit::compile(scaling_kernel(99, 2).unit, unknown_gpu).image;
    CHECK(ptx == Containing{"ld.global.v4"});
    CHECK(ptx == Containing{"st.global.wb.v4"});
  }

  TEST_CASE_FIXTURE(WithCompiler, "the cache tells sources, options and architectures apart") {
    const std::string source = "__global__ void k(int* a) { *a = 1; }";
    const jit::Binary first = jit::compile(user(source), 80);
    const jit::Binary again = jit::compile(user(source), 80);
    CHECK(!first.is_from_cache);
    CHECK(again.is_from_cache);
    CHECK(again.image == first.image);
    CHECK(again.symbols == first.symbols);
    CHECK(!jit::compile(user(source + " "), 80).is_from_cache);
    CHECK(!jit::compile(user(source, "k", {"-DA"}), 80).is_from_cache);
    CHECK(!jit::compile(user(source), 90).is_from_cache);
  }

  TEST_CASE_FIXTURE(WithCompiler, "a damaged entry is compiled again, and replaced") {
    const jit::Unit unit = user("__global__ void k() {}");
    const std::string image = jit::compile(unit, 80).image;
    std::filesystem::resize_file(folder / files_in(folder.path()), 500);
    CHECK(jit::compile(unit, 80).image == image);
    CHECK(jit::compile(unit, 80).is_from_cache);
  }

  TEST_CASE_FIXTURE(WithCompiler, "a source with a header of its own is never stale") {
    const jit::Unit unit = expr::user_unit(
        folder / "k.cu", " # include \"a.h\"\n__global__ void k(int* a) { *a = A; }", "k", {});
    folder.write("a.h", "#define A 1\n");
    const std::string before = jit::compile(unit, 80).image;
    folder.write("a.h", "#define A 2\n");
    CHECK(jit::compile(unit, 80).image != before);
  }

  TEST_CASE_FIXTURE(WithCompiler, "errors have the user's file and lines, in one line") {
    const std::string error = error_of(user("__global__ void k() {\n  a = 1;\n  b = 2;\n}"));
    CHECK(error == Containing{R"(mine.cu(2): error: identifier "a" is undefined; mine.cu(3))"});
    CHECK(error != Containing{"\n"});
    CHECK(error_of(user("__global__ void k() {}", "other")) ==
          Containing{R"("other" is undefined)"});
    CHECK(error_of(user("__global__ void k() {}", "k", {"--odd"})) == Containing{"--odd"});
  }

  TEST_CASE_FIXTURE(WithCompiler, "a kernel's parameter types are known") {
    const auto types_of = [](const std::string& source, const std::string& entry) {
      return expr::parameter_types(jit::compile(user(source, entry), 80).symbols[1]);
    };
    using Types = std::vector<std::string>;
    CHECK(types_of(R"(extern "C" __global__ void k() {})", "k").empty());
    CHECK(
        types_of("template <class, int> struct P {};\n"
                 "template <class T> __global__ void k(const T* __restrict__, P<T, 2>*, size_t) {}",
                 "k<float>") == Types{"float const*", "P<float, 2>*", "unsigned long"});
  }
}

}  // namespace
}  // namespace onepath::test
