// The k nearest neighbours of one vector of queries. Compiled once for each Highway target.
//
// Each point of each visited leaf is measured against all lanes at once. If any lane wants it, its
// keys are appended to a table, without a branch. The table's new rows go through a sorting network
// in batches, into a shortlist of k + 1 keys for each lane, whose k-th key sets that lane's limit.
// float_keys.hpp says why the result is exact.
#include <span>
#include <utility>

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
  NearestSearch(const CpuTree& tree, int k) : tree_(tree), k_(k) {}

  void search(std::uint32_t first) {
    const Group group(tree_, first);
    const Floats from_origin = group.from_origin();
    group_ = &group;
    slack_ = hn::Mul(from_origin, hn::Set(floats, slack_per_square));
    limit_ = hn::Inf(floats);
    // Zeros at the front keep the k-th key in the same place for every k.
    for (int i = 0; i < capacity; ++i)
      hn::Store(hn::Set(ints, i < first_key() ? 0 : Key::none), ints, list_[i]);
    scanned_ = used_ = merged_ = 0;
    overflowed_ = false;

    group.walk(*this);
    group_ = nullptr;
    merge_rest();

    const auto trusted =
        hn::And(hn::Lt(hn::Add(limit_, from_origin), hn::Set(floats, trusted_square)),
                hn::SetMask(floats, !overflowed_));
    const auto separate = hn::Ge(distances(list_[capacity - 1]), limit_);
    trusted_ = hn::BitsFromMask(floats, trusted);
    settled_ = hn::BitsFromMask(floats, hn::And(trusted, separate));
    if (settled_ != trusted_) bound_contests();
  }

  // If so, the lane's shortlist is its k nearest. Otherwise it is just any k points.
  bool is_settled(int lane) const { return (settled_ >> lane & 1) != 0; }
  void copy_shortlists(Point (*by_rank)[lanes]) const {
    const Point* points = tree_.points;
    for (int i = first_key(); i < capacity - 1; ++i, ++by_rank) {
      for (int lane = 0; lane < lanes; ++lane)
        (*by_rank)[lane] = points[places_[list_[i][lane] & Key::slot_mask]];
    }
  }

  // A bit for each trusted lane whose shortlist starts with its `count` nearest, in some order.
  std::uint64_t separate_lanes(int count) const {
    const Floats limit = hn::MulAdd(distances(list_[first_key() + count - 1]),
                                    hn::Set(floats, Key::widening), slack_);
    return hn::BitsFromMask(floats, hn::Ge(distances(list_[first_key() + count]), limit));
  }

  // If so, `contest` can mend the lane's shortlist.
  bool is_trusted(int lane) const { return (trusted_ >> lane & 1) != 0; }

  // The points that float32 cannot tell from the k-th. The first `listed` are on the shortlist, and
  // the true neighbours have the nearest `listed` in their place.
  struct Contest {
    std::span<Neighbor> points;
    std::size_t listed;
  };

  Contest contest(int lane, const Point& query) {
    std::size_t count = 0;
    const auto add = [&](std::int32_t key) {
      const std::uint32_t place = places_[key & Key::slot_mask];
      const Point& point = tree_.points[place];
      contested_[count++] = {tree_.metric.squared(query, point), point.row, place};
    };
    for (int i = capacity - 2; i >= first_key() && list_[i][lane] >= contested_from_[lane]; --i)
      add(list_[i][lane]);
    const std::size_t listed = count;
    add(list_[capacity - 1][lane]);
    // Most ties are of two points, and need no look at the table.
    for (int row = 0; count < listed + unlisted_[lane]; ++row) {
      const std::int32_t key = table_[row][lane];
      if (key > list_[capacity - 1][lane] && key <= contested_to_[lane]) add(key);
    }
    return {{contested_, count}, listed};
  }

  // For the walk. A full table ends it.
  Floats limit() const { return limit_; }
  bool enter(int level, std::uint32_t node) {
    if (level > 0) return true;
    if (scanned_ == Key::slots) {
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
  using Key = Keys<fits_registers ? 11 : 13>;
  static constexpr auto pairs = MergeNetwork<capacity, batch>::pairs();

  int first_key() const { return capacity - 1 - k_; }

  static HWY_INLINE Floats distances(const std::int32_t* keys) {
    return hn::BitCast(floats, hn::And(hn::Load(ints, keys), hn::Set(ints, ~Key::slot_mask)));
  }

  void bound_contests() {
    // A point whose own limit does not pass the k-th key has fewer than k points before it.
    const Floats certain = hn::Mul(hn::Sub(distances(list_[capacity - 2]), slack_),
                                   hn::Set(floats, 1 - 2 * (Key::widening - 1)));
    const Ints slot_mask = hn::Set(ints, Key::slot_mask);
    hn::Store(hn::AndNot(slot_mask, hn::Max(hn::BitCast(ints, certain), hn::Zero(ints))), ints,
              contested_from_);
    const Ints last = hn::Or(slot_mask, hn::BitCast(ints, limit_));
    hn::Store(last, ints, contested_to_);
    Ints unlisted = hn::Set(ints, -k_);
    for (int row = 0; row < used_; ++row) {
      unlisted =
          hn::Sub(unlisted, hn::VecFromMask(ints, hn::Le(hn::Load(ints, table_[row]), last)));
    }
    hn::Store(unlisted, ints, unlisted_);
  }

  void scan(std::uint32_t leaf) {
    const std::uint32_t first = leaf * width;
    for (int i = 0; i < width; i += lanes) {
      const Points points = Points::load(tree_.points + first + i);
      for (int axis = 0; axis < 3; ++axis)
        hn::Store(group_->local(points, axis), floats, leaf_at_[axis] + i);
      hn::Store(hn::Iota(ints, scanned_ + i), ints, leaf_slots_ + i);
      hn::Store(hn::Iota(words, first + i), words, places_ + scanned_ + i);
    }
    for (std::uint32_t padding = tree_.count - first; padding < width; ++padding)
      leaf_at_[0][padding] = INFINITY;
    scanned_ += width;
    HWY_FENCE;  // or the compiler turns the broadcasts, which are free from memory, into shuffles

    // All loads come before the stores, whose addresses are known late and would hold them up.
    Ints keys[width];
    HWY_UNROLL(16)
    for (int i = 0; i < width; ++i) {
      const Floats squared =
          group_->squared_to(hn::Set(floats, leaf_at_[0][i]), hn::Set(floats, leaf_at_[1][i]),
                             hn::Set(floats, leaf_at_[2][i]));
      keys[i] = hn::OrAnd(hn::Set(ints, leaf_slots_[i]), hn::BitCast(ints, squared),
                          hn::Set(ints, ~Key::slot_mask));
    }
    const Ints limit = hn::Or(hn::BitCast(ints, limit_), hn::Set(ints, Key::slot_mask));
    std::int32_t* row = table_[used_];
    HWY_UNROLL(16)
    for (const Ints key : keys) {
      hn::Store(key, ints, row);
      row += hn::AllFalse(ints, hn::Le(key, limit)) ? 0 : lanes;
    }
    used_ = static_cast<int>((row - table_[0]) / lanes);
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

  Floats slack_;
  Floats limit_;
  HWY_ALIGN float leaf_at_[3][width];  // of the leaf being scanned
  HWY_ALIGN std::int32_t leaf_slots_[width];
  HWY_ALIGN std::int32_t list_[capacity][lanes];
  HWY_ALIGN std::int32_t table_[Key::slots + batch][lanes];
  HWY_ALIGN std::uint32_t places_[Key::slots];
  Neighbor contested_[Key::slots];
  HWY_ALIGN std::int32_t contested_from_[lanes];  // keys, both included
  HWY_ALIGN std::int32_t contested_to_[lanes];
  HWY_ALIGN std::int32_t unlisted_[lanes];  // contested points beyond the k-th
  const Group* group_ = nullptr;            // during a search
  const CpuTree& tree_;
  int k_;
  int scanned_ = 0;  // slots
  int used_ = 0;     // rows of the table
  int merged_ = 0;
  bool overflowed_ = false;
  std::uint64_t trusted_ = 0;
  std::uint64_t settled_ = 0;
};

}  // namespace onepath::points::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
