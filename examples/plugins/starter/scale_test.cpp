// Holds starter.scale to the right numbers on the CPU. `onepath check-plugin` holds the other paths
// to the CPU.
#include <algorithm>
#include <iostream>
#include <onepath/engine.hpp>

int main(int argc, char** argv) try {
  using namespace onepath;
  const std::string folder = argc > 1 ? argv[1] : ".";
  const Pipeline pipeline =
      Engine().pipeline(Steps().input("array").then("starter.scale", {{"factor", 1.5}}).output(),
                        {"--plugin-dir", folder, "--backend", "cpu"});
  const std::vector<int> numbers{-2, 0, 3};
  const Result result = pipeline.run({Data("array").add("data", Array::of(numbers))});
  if (std::ranges::equal(result.output()["data"].elements<double>(), std::array{-3.0, 0.0, 4.5})) {
    return 0;
  }
  std::cerr << "the products are wrong\n";
  return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
