// Kernels that put data into the form that a CUDA library wants.
#include "cuda/toolkit.hpp"
#include "kernels/loaders.hpp"

namespace onepath::array {

void** matrix_pointers(const Run& run, const View& stack) {
  void** pointers = run.scratch<void*>(stack.shape[0]);
  std::byte* first = stack.data();
  const std::size_t step = stack.bytes() / stack.shape[0];
  for_each(run, stack.shape[0], [=] __device__(std::size_t i) { pointers[i] = first + i * step; });
  return pointers;
}

void symmetrize(const Run& run, const View& spectrum, std::size_t axes, std::int64_t length) {
  const std::size_t last = spectrum.rank() - 1;
  const std::size_t depth = axes > 2 ? spectrum.shape[last - 2] : 1;
  const std::size_t height = axes > 1 ? spectrum.shape[last - 1] : 1;
  const std::size_t width = spectrum.shape[last];
  const std::size_t planes = length % 2 == 0 ? 2 : 1;
  const Elements elements(spectrum);
  for_each(run, spectrum.size() / width * planes, [=] __device__(std::size_t i) {
    const std::size_t column = i % planes * (width - 1);
    const std::size_t row = i / planes;
    const std::size_t y = row % height;
    const std::size_t z = row / height % depth;
    const std::size_t mirror =
        row - z * height - y + (depth - z) % depth * height + (height - y) % height;
    if (mirror < row) return;
    const Wide own = elements.get<Wide>(row * width + column);
    const Wide other = numeric::conjugate(elements.get<Wide>(mirror * width + column));
    const Wide mean = mirror == row ? Wide{own.re, 0} : own * 0.5 + other * 0.5;
    elements.set(row * width + column, mean);
    elements.set(mirror * width + column, numeric::conjugate(mean));
  });
}

}  // namespace onepath::array
