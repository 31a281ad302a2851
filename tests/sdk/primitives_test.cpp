// for_each, reduce, scan, compact and sort, against the standard library and between the paths.
#include <onepath/sdk/primitives.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "support/engine.hpp"
#include "support/gpu.hpp"
#include "support/skipping.hpp"

namespace onepath::test {
namespace {

// Around one, two and three levels of the fixed tree, and past the size at which threads share a
// sort.
constexpr std::size_t sizes[] = {0, 1, 63, 64, 65, 4096, 4097, 270'000};

// Of both signs and many magnitudes, so that the order of a sum shows. A third are zero.
Column reals(std::size_t size) {
  std::mt19937_64 random(size);
  Column x(size);
  for (double& item : x) {
    const double fraction = std::uniform_real_distribution(-1.0, 1.0)(random);
    item = random() % 3 == 0 ? 0 : std::ldexp(fraction, static_cast<int>(random() % 20));
  }
  return x;
}

// Of every width, so that many are equal and the wide ones are far apart.
Column keys(std::size_t size) {
  std::mt19937_64 random(size);
  Column x(size);
  for (double& key : x) {
    const std::uint64_t bits = random();
    key = static_cast<double>(bits >> (12 + random() % 52));
  }
  return x;
}

Outcome apply(Engine& engine, const std::string& op, const Column& x) {
  Outcome outcome = engine.transform(R"({"op": ")" + op + R"("})", to_text({{"x", x}}));
  REQUIRE(outcome.error == std::string());
  return outcome;
}

double last_nonzero(double a, double b) { return b != 0 ? b : a; }

// Far above the rounding of either order of summation, and far below a typical item.
constexpr double sum_tolerance = 1e-4;

void check_same_bits(const std::vector<core::Settings>& paths) {
  Engine engine;
  for (const std::size_t size : {std::size_t{0}, std::size_t{65}, sizes[std::size(sizes) - 1]}) {
    for (const std::string op :
         {"table.scale", "table.reduce", "table.scan", "table.compact", "table.sort"}) {
      const Column x = op == "table.sort" ? keys(size) : reals(size);
      engine.settings = {.backend = "cpu", .threads = 1};
      const Outcome expected = apply(engine, op, x);
      for (const core::Settings& path : paths) {
        INFO(op, " of ", size, " on ", path.backend, " with ", path.threads, " threads");
        engine.settings = path;
        const Outcome outcome = apply(engine, op, x);
        CHECK((outcome.text == expected.text));
        if (op != "table.reduce") continue;
        CHECK(outcome.result<double>(1, "sum") == expected.result<double>(1, "sum"));
        CHECK(outcome.result<double>(1, "last") == expected.result<double>(1, "last"));
      }
    }
  }
}

}  // namespace

TEST_CASE("for_each visits every index") {
  Engine engine;
  for (const std::size_t size : sizes) {
    CAPTURE(size);
    Column x = reals(size);
    const Table table = to_table(apply(engine, "table.scale", x).text);
    for (double& item : x) item *= 2;
    CHECK((table.at("x") == x));
  }
}

TEST_CASE("reduce combines all items, in their order") {
  Engine engine;
  for (const std::size_t size : sizes) {
    CAPTURE(size);
    const Column x = reals(size);
    const Outcome outcome = apply(engine, "table.reduce", x);
    const double sum = std::accumulate(x.begin(), x.end(), 0.0);
    CHECK(std::abs(outcome.result<double>(1, "sum") - sum) < sum_tolerance);
    CHECK(outcome.result<double>(1, "last") ==
          std::accumulate(x.begin(), x.end(), 0.0, last_nonzero));
  }
}

TEST_CASE("scan gives each item what came before it, in order") {
  Engine engine;
  for (const std::size_t size : sizes) {
    CAPTURE(size);
    const Column x = reals(size);
    const Table table = to_table(apply(engine, "table.scan", x).text);
    Column expected(size);
    std::exclusive_scan(x.begin(), x.end(), expected.begin(), 0.0, last_nonzero);
    CHECK((table.at("last") == expected));
    std::exclusive_scan(x.begin(), x.end(), expected.begin(), 0.0);
    const Column& sums = table.at("sum");
    CHECK(std::equal(sums.begin(), sums.end(), expected.begin(), expected.end(),
                     [](double a, double b) { return std::abs(a - b) < sum_tolerance; }));
  }
}

TEST_CASE("compact keeps the accepted items, in order") {
  Engine engine;
  for (const std::size_t size : sizes) {
    CAPTURE(size);
    Column x = reals(size);
    const Table table = to_table(apply(engine, "table.compact", x).text);
    std::erase_if(x, [](double item) { return item <= 0; });
    CHECK((table.at("x") == x));
  }
}

TEST_CASE("sort orders the keys, and keeps equal ones in their order") {
  Engine engine;
  for (const std::size_t size : sizes) {
    CAPTURE(size);
    Column x = keys(size);
    const Table table = to_table(apply(engine, "table.sort", x).text);
    std::vector<std::size_t> rows(size);
    std::iota(rows.begin(), rows.end(), 0);
    std::stable_sort(rows.begin(), rows.end(),
                     [&](std::size_t a, std::size_t b) { return x[a] < x[b]; });
    CHECK((table.at("row") == Column(rows.begin(), rows.end())));
    std::sort(x.begin(), x.end());
    CHECK((table.at("x") == x));
  }
}

TEST_CASE("the primitives stay within the scratch memory that they name") {
  Engine engine("1");
  for (const std::size_t size : sizes) {
    CAPTURE(size);
    const std::size_t reserved = 2 * fold_scratch_bytes<double>(size);
    const std::size_t held = apply(engine, "table.scan", reals(size)).peak_device_bytes;
    CHECK(held == 3 * size * sizeof(double) + (reserved / 256 + 1) * 256);
  }
}

TEST_CASE("the primitives give the same bits for every thread count, and on sim" *
          doctest::skip(is_quick())) {
  check_same_bits({{.backend = "cpu", .threads = 2},
                   {.backend = "cpu", .threads = 7},
                   {.backend = "sim", .threads = 3}});
}

GPU_TEST_CASE("the primitives give the CPU's bits on cuda") {
  check_same_bits({{.backend = "cuda"}});
}

}  // namespace onepath::test
