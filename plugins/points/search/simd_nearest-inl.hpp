// The k nearest neighbours of one vector of queries. Compiled once for each Highway target.
//
// Each point of each visited leaf is measured against all lanes at once, into a slot of a table. If
// any lane wants it, the slot joins a queue, without a branch. The queue goes through a sorting
// network in batches, into a shortlist of k + 1 keys for each lane, whose k-th sets its limit.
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
  NearestSearch(const CpuTree& tree, int k) : vicinity_(tree), tree_(tree), k_(k) {}

  void search(std::uint32_t first) {
    const Group group(vicinity_, first);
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
      const std::int32_t key = (table_[queue_[row]][lane] & ~Key::slot_mask) | queue_[row];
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
      const auto is_within = hn::Le(hn::Load(ints, table_[queue_[row]]), last);
      unlisted = hn::Sub(unlisted, hn::VecFromMask(ints, is_within));
    }
    hn::Store(unlisted, ints, unlisted_);
  }

  HWY_INLINE Ints keys_in(std::int32_t slot) const {
    return hn::OrAnd(hn::Set(ints, slot), hn::Load(ints, table_[slot]),
                     hn::Set(ints, ~Key::slot_mask));
  }

  template <class Tag>
  static HWY_INLINE std::uint32_t bits_of_any_lane(Tag tag, hn::Vec<Tag> bits) {
    if constexpr (hn::MaxLanes(Tag()) == 1) {
      return hn::GetLane(bits);
    } else {
      const hn::Half<Tag> half;
      return bits_of_any_lane(half, hn::LowerHalf(half, hn::Or(bits, hn::Reverse(tag, bits))));
    }
  }

  void scan(std::uint32_t leaf) {
    const Positions& points = vicinity_.points_of(leaf);
    const Group group = *group_;  // the stores cannot alias a copy
    const int first = std::exchange(scanned_, scanned_ + width);
    const Ints limit = hn::Or(hn::BitCast(ints, limit_), hn::Set(ints, Key::slot_mask));
    auto* const slots = table_ + first;
    Ints wanted = hn::Zero(ints);  // a bit for each point
    HWY_UNROLL(16)
    for (int i = width - 1; i >= 0; --i) {
      const Ints squared = hn::BitCast(
          ints, group.squared_to(hn::Set(floats, points.at[0][i]), hn::Set(floats, points.at[1][i]),
                                 hn::Set(floats, points.at[2][i])));
      hn::Store(squared, ints, slots[i]);
      wanted = hn::Sub(hn::Add(wanted, wanted), hn::VecFromMask(ints, hn::Gt(limit, squared)));
    }
    const std::uint32_t bits = bits_of_any_lane(ints, wanted);
    int used = used_;
    for (int i = 0; i < width; i += lanes) {
      hn::Store(hn::Iota(words, leaf * width + i), words, places_ + first + i);
      const std::uint8_t part[8] = {static_cast<std::uint8_t>(bits >> i),
                                    static_cast<std::uint8_t>(bits >> i >> 8)};
      used += hn::CompressBitsStore(hn::Iota(ints, first + i), part, ints, queue_ + used);
    }
    used_ = used;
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
    for (int i = 0; i < batch; ++i) keys[capacity + i] = keys_in(queue_[merged_ + i]);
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
    hn::Store(hn::Set(ints, Key::none), ints, table_[scanned_]);
    std::fill_n(queue_ + used_, batch, scanned_);
    merge();
  }

  Floats slack_;
  Floats limit_;
  Vicinity vicinity_;
  HWY_ALIGN std::int32_t list_[capacity][lanes];
  HWY_ALIGN std::int32_t table_[Key::slots + 1][lanes];  // the bits of squared distances
  std::int32_t queue_[Key::slots + batch];
  HWY_ALIGN std::uint32_t places_[Key::slots];
  Neighbor contested_[Key::slots];
  HWY_ALIGN std::int32_t contested_from_[lanes];  // keys, both included
  HWY_ALIGN std::int32_t contested_to_[lanes];
  HWY_ALIGN std::int32_t unlisted_[lanes];  // contested points beyond the k-th
  const Group* group_ = nullptr;            // during a search
  const CpuTree& tree_;
  int k_;
  int scanned_ = 0;  // slots
  int used_ = 0;     // rows of the queue
  int merged_ = 0;
  bool overflowed_ = false;
  std::uint64_t trusted_ = 0;
  std::uint64_t settled_ = 0;
};

}  // namespace onepath::points::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
