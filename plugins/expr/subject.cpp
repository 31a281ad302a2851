#include "expr/subject.hpp"

#include <onepath/sdk/image.hpp>
#include <onepath/sdk/points.hpp>

namespace onepath::expr {
namespace {

Member member_of(const Buffer& buffer) { return {buffer.name(), buffer.dtype(), buffer.shape()}; }

}  // namespace

Subject Subject::of(const Value& input) {
  const std::string kind = input.kind();
  if (kind == image::kind) {
    const image::Layout layout = image::Layout::of(input);
    Subject subject{Kind::image, input, {member_of(input[image::pixels_buffer])}};
    if (!image::has_alpha(input) || layout.channels == 1) subject.nodata = image::nodata(input);
    return subject;
  }
  if (kind == points::kind) {
    Subject subject{Kind::points, input, {}};
    for (const std::string& name : points::column_names(input)) {
      const Buffer buffer = input[name];
      Member& column = subject.members.emplace_back(member_of(buffer));
      column.scale = points::scale(buffer);
      column.offset = points::offset(buffer);
    }
    return subject;
  }
  if (kind != array::kind) throw Error("it takes arrays, images and points, not " + kind);
  if (array::is_sparse(input)) throw Error("the array is sparse; array.cast makes it dense");
  Subject subject{Kind::array, input, {}};
  for (const std::string& name : input.buffer_names()) {
    subject.members.push_back(member_of(input[name]));
  }
  return subject;
}

}  // namespace onepath::expr
