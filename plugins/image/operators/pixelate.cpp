// image.pixelate
#include "operators/parameters.hpp"

namespace onepath::image {
namespace {

struct Pixelate : Queued<Pixelate> {
  static Declaration declare() {
    return declaration("image.pixelate", "Give each square block its mean.",
                       {integer_param("size", "A block's side.", 1, most_pixels_a_side, "8")});
  }

  static Box blocks_in(const Call& call) {
    const int size = call.param<int>("size");
    const auto along = [size](Stretch places) {
      return Stretch{places.begin / size, (places.end - 1) / size + 1,
                     (places.size - 1) / size + 1};
    };
    const Image output(call.output());
    return {along(output.x), along(output.y)};
  }

  static void plan(const Plan& plan) {
    const Image input = read_input(plan);
    add_output(plan, input.layout(), 5);
    plan.reserve_scratch(bytes_of(input, blocks_in(plan)));
    plan.allow_tiles();
  }

  static Region source_region(const Call& call, std::size_t, Region region) {
    const auto size = call.param<std::uint64_t>("size");
    const auto whole_blocks = [size](Range range, Range image) {
      return Range{range.begin / size * size,
                   std::min(blocks_of(range.end, size) * size, image.end)};
    };
    const Region image = call.input()[pixels_buffer].window();
    return {whole_blocks(region.rows, image.rows), whole_blocks(region.columns, image.columns)};
  }

  static void queue(const Run& run, Queue& queue) {
    const Image input(run.input());
    const View means = scratch_image(run, input, blocks_in(run));
    const int size = run.param<int>("size");
    queue.add(BlockMeans{input, means, size, input.nodata.has_value(), input.holes()});
    queue.add(SpreadBlocks{means, Image(run.output()), size});
  }
};

ONEPATH_OPERATOR(Pixelate);

}  // namespace
}  // namespace onepath::image
