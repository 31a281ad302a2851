// Holds every built-in compute operator, on every device, to the CPU's answer.
#include <fmt/core.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>

#include "support/engine.hpp"
#include "support/gpu.hpp"
#include "support/skipping.hpp"

namespace onepath::test {
namespace {

const std::map<std::string, std::string> parameters{
    {"array.concat", R"("inputs": ["input", "other"])"},
    {"array.fft", R"("axes": [0, 1], "real": true, "inverse": true)"},
    {"array.lstsq", R"("inputs": ["input", "other"])"},
    {"array.matmul", R"("inputs": ["input", "other"])"},
    {"array.random", R"("shape": 999, "distribution": "normal")"},
    {"array.reduce", R"("operation": "std", "axis": 0)"},
    {"array.reshape", R"("shape": [2, -1])"},
    {"array.select", R"("key": "data")"},
    {"array.slice", R"("index": "3:, ::-2")"},
    {"array.solve", R"("inputs": ["input", "other"])"},
    {"array.to_points", R"("inputs": ["input", "cloud"], "columns": "intensity")"},
    {"expr", R"json("formula": "softplus(x / 7) + x**2 % 3")json"},
    {"image.blend", R"("inputs": ["input", "other"], "weight": 0.3)"},
    {"image.convert", R"("dtype": "uint16", "channels": 2)"},
    {"image.convolve", R"("kernel": [[0.1, 0.7], [0.4, -0.2]])"},
    {"image.crop", R"("x": 7, "width": 99)"},
    {"image.gaussian_blur", R"("sigma": 1.7)"},
    {"image.morphology", R"("operation": "open")"},
    {"image.pad", R"("size": 9, "border": "mirror")"},
    {"image.resize", R"("width": 333, "height": 47, "interpolation": "cubic")"},
    {"image.rotate", R"("angle": 33)"},
    {"image.warp_affine", R"("matrix": [0.9, 0.2, 1, -0.1, 1.3, 2], "interpolation": "cubic")"},
    {"image.warp_perspective", R"("matrix": [1, 0.1, 0, 0, 1, 0, 0.001, 0.002, 1])"},
    {"points.colorize", R"("inputs": ["cloud", "photo"], "bands": "shade")"},
    {"points.crop",
     R"json("polygon": "POLYGON((500003 5000002, 500033 5000009, 500011 5000031, 500003 5000002))")json"},
    {"points.decimate", R"("step": 2.5)"},
    {"points.filter", R"("where": "z > 100 or intensity % 3 == 0")"},
    {"points.height_above_ground", R"("count": 5)"},
    {"points.merge", R"("inputs": ["cloud", "turned"])"},
    {"points.rasterize", R"("resolution": 0.7, "statistic": ["min", "mean", "idw"], "fill": true)"},
    {"points.select", R"("drop": "intensity")"},
    {"points.split", R"("column": "classification")"},
    {"points.stats", R"("counts": "classification")"},
    {"points.transform", R"("rotate": 17)"},
    {"points.voxel", R"("cell": 2, "mode": "nearest_centroid")"}};

// A positive definite "input", and an "other" of its shape.
std::vector<std::string> matrix_sources() {
  std::vector<std::string> sources;
  for (const char* dtype : {"float32", "float64"}) {
    sources.push_back(fmt::format(
        R"json({{"op": "array.random", "id": "other", "shape": [90, 90], "dtype": "{}"}},
               {{"op": "expr", "id": "input", "formula": "x + 90 * (index(0) == index(1))",
                 "dtype": "{}"}})json",
        dtype, dtype));
  }
  return sources;
}

// Steps that give an operator its inputs, in each form that has kernels of its own.
std::vector<std::string> sources_for(const core::Operator& op) {
  const std::string cloud = R"({"op": "points.sample", "id": "cloud", "size": 30000})";
  if (op.name == "array.to_points") {
    return {cloud + R"(, {"op": "array.random", "id": "input", "shape": 30000, "high": 999})"};
  }
  if (op.name == "points.merge") {
    return {cloud + R"(, {"op": "points.transform", "id": "turned", "rotate": 0.001})"};
  }
  if (op.name == "points.colorize") {
    return {cloud + R"(, {"op": "points.rasterize", "resolution": 0.7},
                         {"op": "image.hillshade", "id": "photo"})"};
  }
  if (op.name == "image.hillshade")
    return {cloud + R"(, {"op": "points.rasterize", "resolution": 0.7})"};
  if (op.inputs.empty()) return {cloud};
  if (op.inputs[0].kind == "points") return {cloud};
  if (op.inputs[0].kind != "image") return matrix_sources();
  std::vector<std::string> sources;
  for (const std::string form : {R"("channels": 1)", R"("channels": 3)", R"("channels": 4)",
                                 R"("dtype": "uint16")", R"("dtype": "float32")"}) {
    std::string& steps = sources.emplace_back(R"({"op": "image.sample", "size": 203}, )");
    steps += R"({"op": "image.convert", "id": "other", )" + form + "}, ";
    steps += R"({"op": "image.rotate", "id": "input", "angle": 5})";
  }
  return sources;
}

std::string answer_of(Engine& engine, const core::Operator& op, std::string steps,
                      const char* backend) {
  engine.settings.backend = backend;
  steps += R"(, {"op": ")" + op.name + '"';
  if (parameters.contains(op.name)) steps += ", " + parameters.at(op.name);
  const std::string& kind = op.outputs.at(0).kind;
  if (kind != "points" && kind != "image")
    steps += R"(}, {"op": "array.reshape", "shape": -1},
      {"op": "array.concat")";
  steps += kind == "image" ? R"(}, {"op": "image.write", "path": "a.npy"})"
                           : R"(}, {"op": "table.write"})";
  const Outcome outcome = engine.run(steps);
  REQUIRE(outcome.error == std::string());
  return outcome.text;
}

void check_column(const Column& expected, const Column& found, double tolerance) {
  REQUIRE(found.size() == expected.size());
  const auto agree = [tolerance](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b)) ||
           std::abs(a - b) <= tolerance * std::max(1.0, std::abs(a));
  };
  const auto first = std::mismatch(expected.begin(), expected.end(), found.begin(), agree);
  if (first.first == expected.end()) return;
  FAIL_CHECK("row ", first.first - expected.begin(), " is off by ", *first.second - *first.first);
}

void check_answer(const std::string& expected_text, const std::string& text, double tolerance) {
  if (tolerance == 0) {
    CHECK(bool{text == expected_text});
    return;
  }
  const Table expected = to_table(expected_text);
  const Table found = to_table(text);
  CHECK(found.size() == expected.size());
  for (const auto& column : expected) {
    CAPTURE(column.first);
    check_column(column.second, found.at(column.first), tolerance);
  }
}

// A `vector_target` of 0 is the processor's best.
void check_parity(const char* backend, std::int64_t vector_target = 0) {
  Engine engine;
  int operators = 0;
  for (const auto& entry : engine.registry.operators()) {
    const core::Operator& op = entry.second;
    const bool built_in =
        std::filesystem::equivalent(op.file().parent_path(), engine.registry.home() / "plugins");
    // nvJPEG's pixels are not libjpeg-turbo's, which is why it must be asked for.
    if (!built_in || op.role != Role::compute || op.file().filename() == "nvjpeg.cpu.so") continue;
    if (op.name == "kernel") continue;           // its code is the user's
    if (op.name == "points.rejoin") continue;    // only `where` makes its inputs
    if (op.name.ends_with("_memory")) continue;  // the Python tests give those theirs
    ++operators;
    for (const std::string& source : sources_for(op)) {
      INFO(op.name, " after ", source);
      const std::string expected = answer_of(engine, op, source, "cpu");
      hwy::SetSupportedTargetsForTest(vector_target);
      const std::string found = answer_of(engine, op, source, backend);
      hwy::SetSupportedTargetsForTest(0);
      check_answer(expected, found, op.tolerance);
    }
  }
  CHECK(operators > 0);
}

}  // namespace

TEST_CASE("each built-in operator gives the CPU's answer on sim") { check_parity("sim"); }
GPU_TEST_CASE("each built-in operator gives the CPU's answer on cuda") { check_parity("cuda"); }

TEST_CASE("each built-in operator gives one answer at every vector width" *
          doctest::skip(is_quick())) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO(std::string(hwy::TargetName(target)));
    check_parity("cpu", target);
  }
}

}  // namespace onepath::test
