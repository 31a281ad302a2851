// image.colormap
#include <charconv>

#include "operators/pixel_map.hpp"

namespace onepath::image {
namespace {

// Evenly spaced stops, as 0xRRGGBB. Viridis and magma are by Nathaniel Smith, Stefan van der Walt
// and Eric Firing (CC0); turbo is by Anton Mikhailov (Apache-2.0).
const std::map<std::string, std::vector<std::uint32_t>> palettes{
    {"viridis",
     {0x440154, 0x470d60, 0x48186a, 0x482374, 0x472d7b, 0x453681, 0x424086, 0x3f4989, 0x3b528b,
      0x375a8d, 0x33638d, 0x2f6a8e, 0x2c728e, 0x297a8e, 0x26818e, 0x23898e, 0x21908c, 0x1f988b,
      0x1f9f88, 0x21a685, 0x28ae80, 0x31b57b, 0x3ebc74, 0x4cc26c, 0x5dc963, 0x6ece58, 0x82d34c,
      0x96d83f, 0xabdc32, 0xc0df24, 0xd5e21a, 0xeae51a, 0xfde725}},
    {"magma",
     {0x000004, 0x030311, 0x0a0822, 0x130d33, 0x1d1146, 0x28115a, 0x36106a, 0x430f76, 0x50127c,
      0x5d177f, 0x691c81, 0x762181, 0x822681, 0x8f2a81, 0x9c2e7f, 0xa9327d, 0xb63779, 0xc33b75,
      0xcf4170, 0xdb486a, 0xe65163, 0xee5c5e, 0xf5695c, 0xf9785d, 0xfb8761, 0xfd9668, 0xfea571,
      0xfeb47b, 0xfec387, 0xfed194, 0xfde0a2, 0xfceeb0, 0xfcfdbf}},
    {"turbo",
     {0x30123b, 0x392a73, 0x4040a1, 0x4456c7, 0x466be3, 0x467ff6, 0x4293ff, 0x37a7fa, 0x29bbec,
      0x1dcdd8, 0x18dcc3, 0x1ee8b0, 0x31f299, 0x4cf97e, 0x6bfd64, 0x8aff4d, 0xa3fd3c, 0xb8f735,
      0xcced34, 0xdee037, 0xedd03a, 0xf8c03a, 0xfdae35, 0xfe982c, 0xfb8022, 0xf56817, 0xec520f,
      0xe04009, 0xd23105, 0xc02302, 0xac1701, 0x950d01, 0x7a0403}},
    {"gray", {0x000000, 0xffffff}}};

struct Colormap : Queued<Colormap> {
  static Declaration declare() {
    Choices names;
    for (const auto& entry : palettes) names.push_back(entry.first);
    return declaration(
        "image.colormap", "Show one channel in 8-bit colours. Nodata becomes transparent.",
        {choice_param("name", "The palette.", names, "viridis"),
         {.name = "colors",
          .type = Type::string,
          .doc = "Evenly spaced colours such as #ff8800, instead.",
          .list = true,
          .excludes = "name"},
         numbers_param("range",
                       "The values at the palette's ends. By default 0 and 255 for uint8, and "
                       "otherwise the extremes."),
         integer_param("channel", "Counted from 0.", 0, INT32_MAX, "0")});
  }

  static std::uint32_t parse_colour(const std::string& text) {
    std::uint32_t colour = 0;
    const char* end = text.data() + text.size();
    if (text.size() == 7 && text[0] == '#' &&
        std::from_chars(&text[1], end, colour, 16).ptr == end) {
      return colour;
    }
    throw Error("'" + text + "' is no colour such as #ff8800");
  }

  static std::vector<float> stops_of(const Call& call) {
    std::vector<std::uint32_t> colours = palettes.at(call.param<std::string>("name"));
    if (const auto given = call.optional_param<std::vector<std::string>>("colors")) {
      if (given->size() < 2) throw Error("'colors' must have at least two");
      colours.resize(given->size());
      std::ranges::transform(*given, colours.begin(), parse_colour);
    }
    std::vector<float> stops;
    for (const std::uint32_t colour : colours) {
      for (const int shift : {16, 8, 0})
        stops.push_back(static_cast<float>(colour >> shift & 0xff));
    }
    return stops;
  }

  static std::optional<Limits> known_limits(const Call& call, const Image& input) {
    const std::optional<Limits> given = given_range(call);
    return given || input.dtype != ONEPATH_UINT8 ? given : Limits{0, 255, nullptr};
  }

  static void check(const Call& call) {
    stops_of(call);
    given_range(call);
  }

  static void plan(const Plan& plan) {
    const Image input = read_input(plan);
    if (plan.param<int>("channel") >= input.channels) {
      throw Error("'channel' must be below the image's " + std::to_string(input.channels));
    }
    const bool has_alpha = input.has_alpha || input.nodata;
    const Output output =
        add_output(plan, {ONEPATH_UINT8, input.x.size, input.y.size, has_alpha ? 4 : 3}, 4);
    output.set_attribute("alpha", has_alpha);
    output.remove_attribute("nodata");
    output.remove_attribute("icc");
    plan.reserve_scratch(sizeof(float) * stops_of(plan).size());
    plan_limits(plan, known_limits(plan, input));
  }

  static void queue(const Run& run, Queue& queue) {
    const Image input(run.input());
    const int channel = run.param<int>("channel");
    const std::vector<float> stops = stops_of(run);
    const float* colours = queue.constants(run, stops);
    queue_map(run, queue,
              Colouring{.limits = queue_limits(run, queue, known_limits(run, input),
                                               {input, input.holes(), channel, 1}),
                        .colours = colours,
                        .stops = static_cast<int>(stops.size() / 3),
                        .channel = channel,
                        .alpha_channel = input.has_alpha ? input.colours() : -1,
                        .white = white_of(input.dtype)});
  }
};

ONEPATH_OPERATOR(Colormap);

}  // namespace
}  // namespace onepath::image
