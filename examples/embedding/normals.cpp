// Finds the normals of a slope that lies far from the origin.
#include <iostream>
#include <onepath/engine.hpp>

int main() try {
  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> z;
  for (int row = 0; row < 100; ++row) {
    for (int column = 0; column < 100; ++column) {
      x.push_back(651000 + column);
      y.push_back(6862000 + row);
      z.push_back(0.75 * column);
    }
  }

  using namespace onepath;
  const Engine engine;
  const Pipeline pipeline =
      engine.pipeline(Steps().input("points").then("points.features", {{"k", 12}}).output());
  const Result result = pipeline.run(
      {Data("points").add("x", Array::of(x)).add("y", Array::of(y)).add("z", Array::of(z))});

  std::cout << result.output()["normal_z"].elements<float>()[0] << '\n' << result.report();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
