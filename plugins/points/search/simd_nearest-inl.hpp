// The k nearest neighbours of one vector of queries. Compiled once for each Highway target.
//
// Each point of each visited leaf is measured against all lanes at once. If any lane wants it, its
// keys are appended to a table, without a branch. The table's new rows go through a sorting network
// in batches, into a shortlist of k + 1 keys for each lane, whose k-th key sets that lane's limit.
// float_keys.hpp says why the result is exact.
#include <utility>
#include <vector>

#include "search/shortlist.hpp"
#include "search/simd_walk-inl.hpp"

#if defined(ONEPATH_SIMD_NEAREST) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEPATH_SIMD_NEAREST
#undef ONEPATH_SIMD_NEAREST
#else
#define ONEPATH_SIMD_NEAREST
#endif

HWY_BEFORE_NAMESPACE();
namespace onepath::points::HWY_NAMESPACE {

// Large, for its table: make one for many groups.
template <int capacity>
class NearestSearch {
 public:
  // NOLINTNEXTLINE(*-member-init): the table is written before it is read
  NearestSearch(const CpuTree& tree, int k)
      : frame_(tree.points[0], tree.metric), tree_(tree), k_(k) {}

  void search(std::uint32_t first) {
    const Group group(tree_, first);
    frame_ = Frame(tree_.points[first], tree_.metric);
    Floats from_origin = hn::Zero(floats);
    for (int axis = 0; axis < 3; ++axis) {
      queries_[axis] = local(group.queries(), axis);
      from_origin = hn::MulAdd(queries_[axis], queries_[axis], from_origin);
    }
    slack_ = hn::Mul(from_origin, hn::Set(floats, slack_per_square));
    limit_ = hn::Inf(floats);
    // Zeros at the front keep the k-th key in the same place for every k.
    for (int i = 0; i < capacity; ++i)
      hn::Store(hn::Set(ints, i < first_key() ? 0 : Key::none), ints, list_[i]);
    used_ = merged_ = 0;
    overflowed_ = false;

    group.walk(*this);
    merge_rest();

    const auto trusted =
        hn::And(hn::Lt(hn::Add(limit_, from_origin), hn::Set(floats, trusted_square)),
                hn::SetMask(floats, !overflowed_));
    const auto separate = hn::Ge(distances(list_[capacity - 1]), limit_);
    trusted_ = hn::BitsFromMask(floats, trusted);
    settled_ = hn::BitsFromMask(floats, hn::And(trusted, separate));
  }

  // If so, `neighbor` gives the lane's k nearest.
  bool is_settled(int lane) const { return (settled_ >> lane & 1) != 0; }
  const Point& neighbor(int lane, int rank) const {
    return tree_.points[places_[list_[first_key() + rank][lane] & Key::slot_mask]];
  }

  // If so, `add_candidates` gives a few points among which the lane's k nearest are.
  bool is_trusted(int lane) const { return (trusted_ >> lane & 1) != 0; }
  void add_candidates(int lane, const Point& query, std::vector<Neighbor>& to) const {
    const auto limit = hwy::BitCastScalar<std::int32_t>(hn::ExtractLane(limit_, lane));
    for (int slot = 0; slot < used_; ++slot) {
      if ((table_[slot][lane] & ~Key::slot_mask) > limit) continue;
      const Point& point = tree_.points[places_[slot]];
      to.push_back({tree_.metric.squared(query, point), point.row, places_[slot]});
    }
  }

  // For the walk. A full table ends it.
  Floats limit() const { return limit_; }
  bool enter(int level, std::uint32_t node) {
    if (level > 0) return true;
    if (used_ + width + batch > Key::slots) {
      overflowed_ = true;
      limit_ = hn::Zero(floats);
      return false;
    }
    scan(node);
    while (used_ - merged_ >= batch) merge();
    return false;
  }

 private:
  static constexpr bool fits_registers = capacity <= 33;
  static constexpr int batch = fits_registers ? 8 : 32;
  using Key = Keys<fits_registers ? 10 : 12>;
  static constexpr auto pairs = MergeNetwork<capacity, batch>::pairs();

  int first_key() const { return capacity - 1 - k_; }

  static HWY_INLINE Floats distances(const std::int32_t* keys) {
    return hn::BitCast(floats, hn::And(hn::Load(ints, keys), hn::Set(ints, ~Key::slot_mask)));
  }

  // Frame::local, for a vector.
  HWY_INLINE Floats local(const Points& points, int axis) const {
    const Ints clamped = hn::Clamp(points.at[axis], hn::Set(ints, frame_.low[axis]),
                                   hn::Set(ints, frame_.high[axis]));
    const Ints steps = hn::Sub(clamped, hn::Set(ints, frame_.origin[axis]));
    return hn::Mul(hn::ConvertTo(floats, steps), hn::Set(floats, frame_.step[axis]));
  }

  void scan(std::uint32_t leaf) {
    const std::uint32_t first = leaf * width;
    for (int i = 0; i < width; i += lanes) {
      const Points points = Points::load(tree_.points + first + i);
      for (int axis = 0; axis < 3; ++axis) hn::Store(local(points, axis), floats, leaf_[axis] + i);
    }
    const Floats x = queries_[0];
    const Floats y = queries_[1];
    const Floats z = queries_[2];
    const Floats limit = limit_;
    const std::uint32_t count = std::min<std::uint32_t>(width, tree_.count - first);
    std::size_t slot = used_;
    for (std::size_t i = 0; i < count; ++i) {
      const Floats dx = hn::Sub(x, hn::Set(floats, leaf_[0][i]));
      const Floats dy = hn::Sub(y, hn::Set(floats, leaf_[1][i]));
      const Floats dz = hn::Sub(z, hn::Set(floats, leaf_[2][i]));
      const Floats squared = hn::MulAdd(dz, dz, hn::MulAdd(dy, dy, hn::Mul(dx, dx)));
      const Ints keys = hn::OrAnd(hn::Set(ints, static_cast<std::int32_t>(slot)),
                                  hn::BitCast(ints, squared), hn::Set(ints, ~Key::slot_mask));
      hn::Store(keys, ints, table_[slot]);
      places_[slot] = first + i;
      slot += hn::AllFalse(floats, hn::Lt(squared, limit)) ? 0 : 1;
    }
    used_ = static_cast<int>(slot);
  }

  static HWY_INLINE void order(Ints& low, Ints& high) {
    const Ints smaller = hn::Min(low, high);
    high = hn::Max(low, high);
    low = smaller;
  }

  template <std::size_t... all>
  static HWY_INLINE void run_unrolled(Ints* keys, std::index_sequence<all...>) {
    (order(keys[pairs[all].low], keys[pairs[all].high]), ...);
  }

  void merge() {
    Ints keys[capacity + batch];
    HWY_UNROLL(64)
    for (int i = 0; i < capacity; ++i) keys[i] = hn::Load(ints, list_[i]);
    HWY_UNROLL(64)
    for (int i = 0; i < batch; ++i) keys[capacity + i] = hn::Load(ints, table_[merged_ + i]);
    if constexpr (fits_registers) {
      run_unrolled(keys, std::make_index_sequence<pairs.size()>());
    } else {
      for (const auto pair : pairs) order(keys[pair.low], keys[pair.high]);
    }
    HWY_UNROLL(64)
    for (int i = 0; i < capacity; ++i) hn::Store(keys[i], ints, list_[i]);
    merged_ += batch;
    limit_ = hn::Min(
        limit_, hn::MulAdd(distances(list_[capacity - 2]), hn::Set(floats, Key::widening), slack_));
  }

  void merge_rest() {
    if (merged_ == used_) return;
    for (int slot = used_; slot < merged_ + batch; ++slot)
      hn::Store(hn::Set(ints, Key::none), ints, table_[slot]);
    merge();
  }

  Floats queries_[3];
  Floats slack_;
  Floats limit_;
  HWY_ALIGN float leaf_[3][width];
  HWY_ALIGN std::int32_t list_[capacity][lanes];
  HWY_ALIGN std::int32_t table_[Key::slots][lanes];
  std::uint32_t places_[Key::slots];
  Frame frame_;
  const CpuTree& tree_;
  int k_;
  int used_ = 0;
  int merged_ = 0;
  bool overflowed_ = false;
  std::uint64_t trusted_ = 0;
  std::uint64_t settled_ = 0;
};

}  // namespace onepath::points::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
