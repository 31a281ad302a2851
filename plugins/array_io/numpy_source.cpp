// Reads .npy files, and .npz files of dense arrays.
#include <onepath/sdk/array.hpp>

#include "array_io/scipy_source.hpp"
#include "array_io/source.hpp"
#include "array_io/stored_array.hpp"
#include "files/encoding.hpp"
#include "files/fail.hpp"

namespace onepath::array {
namespace {

// Whether `name` is `whole`, or a field of it.
bool is_within(const std::string& name, const std::string& whole) {
  return name == whole || name.starts_with(whole + ".");
}

class NumpySource : public Source {
 public:
  explicit NumpySource(const Call& call)
      : keys_(call.optional_param<std::vector<std::string>>("key")) {}

  bool may_want(const std::string& member) const {
    return !keys_ ||
           std::ranges::any_of(*keys_, [&](const auto& key) { return is_within(key, member); });
  }

  // The fields of an array that is alone in its file also go by their own names.
  void add(StoredArray array, const std::string& name, bool is_alone) {
    const codec::npy::Header& header = array.header();
    const std::size_t before = parts_.size();
    for (std::size_t field = 0; field < header.fields.size(); ++field) {
      const std::string& own = header.fields[field].name;
      const std::string full =
          fmt::format("{}{}{}", name, name.empty() || own.empty() ? "" : ".", own);
      if (header.has_records) fields_.push_back(is_alone ? own : full);
      if (take(full) || (is_alone && take(own))) parts_.push_back({full, arrays_.size(), field});
    }
    if (parts_.size() > before) arrays_.push_back(std::move(array));
  }

  // After all arrays have been added.
  void settle(std::vector<std::string> members) {
    members.insert(members.end(), fields_.begin(), fields_.end());
    for (const std::string& key : keys_.value_or(std::vector<std::string>())) {
      if (std::ranges::find(found_keys_, key) != found_keys_.end()) continue;
      codec::fail("no array is named {}; the file's names are {}", codec::excerpt(key),
                  codec::listed(members));
    }
    if (arrays_.size() != 1) return;
    const codec::npy::Header& header = arrays_[0].header();
    has_records_ = header.has_records && (parts_.size() > 1 || !keys_);
    for (Part& part : parts_)
      part.name = has_records_ ? header.fields[part.field].name : data_buffer;
  }

  void plan(const Plan& plan) const override {
    std::size_t items = 0;
    for (const Part& part : parts_) {
      const Shape shape = arrays_[part.array].shape(part.field);
      add_buffer(plan, part.name, dtype_for(plan, part), shape, reversed_axes(part));
      items += numeric::size_of_shape(shape);
    }
    if (has_records_) plan.output().set_attribute("records", arrays_[0].header().shape.size());
    double seconds = 0;
    for (const StoredArray& array : arrays_) seconds += array.seconds();
    plan.count_items(items);
    plan.estimate("cpu", seconds);
  }

  void load(const Run& run) const override {
    std::vector<std::vector<StoredArray::Target>> targets(arrays_.size());
    for (const Part& part : parts_) {
      const numeric::View view =
          planned_buffer(run, part.name, dtype_for(run, part),
                         arrays_[part.array].shape(part.field), reversed_axes(part));
      if (view.base != nullptr) targets[part.array].push_back({part.field, view});
    }
    for (std::size_t array = 0; array < arrays_.size(); ++array) {
      arrays_[array].load(run, targets[array]);
    }
  }

 private:
  struct Part {
    std::string name;
    std::size_t array;
    std::size_t field;
  };

  bool take(const std::string& name) {
    if (!keys_) return true;
    const std::size_t before = found_keys_.size();
    for (const std::string& key : *keys_) {
      if (is_within(name, key)) found_keys_.push_back(key);
    }
    return found_keys_.size() > before;
  }

  onepath_dtype dtype_for(const Call& call, const Part& part) const {
    try {
      return wanted_dtype(call, arrays_[part.array].dtype(part.field));
    } catch (const codec::Error& error) {
      if (parts_.size() == 1) throw;
      codec::fail("{}, or leave {} out with 'key'", error.what(), codec::excerpt(part.name));
    }
  }

  std::size_t reversed_axes(const Part& part) const {
    const codec::npy::Header& header = arrays_[part.array].header();
    return header.fortran_order ? header.shape.size() : 0;
  }

  std::optional<std::vector<std::string>> keys_;
  std::vector<std::string> found_keys_;
  std::vector<std::string> fields_;
  std::vector<StoredArray> arrays_;
  std::vector<Part> parts_;
  bool has_records_ = false;
};

}  // namespace

std::unique_ptr<Source> open_npy(const Call& call, const codec::InputFile& file) {
  auto source = std::make_unique<NumpySource>(call);
  source->add(StoredArray(file), "", true);
  source->settle({});
  return source;
}

std::unique_ptr<Source> open_npz(const Call& call, const codec::InputFile& file) {
  const std::vector<codec::npz::Member> members = codec::npz::list_members(file);
  if (!call.optional_param<std::vector<std::string>>("key")) {
    if (auto matrix = open_scipy_matrix(file, members)) return matrix;
  }
  auto source = std::make_unique<NumpySource>(call);
  const bool is_alone = members.size() == 1;
  std::vector<std::string> names;
  for (const codec::npz::Member& member : members) {
    names.push_back(member.name);
    if (is_alone || source->may_want(member.name)) {
      source->add(StoredArray(file, member), member.name, is_alone);
    }
  }
  source->settle(std::move(names));
  return source;
}

}  // namespace onepath::array
