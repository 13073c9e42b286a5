// Where each ray of a bundle is in its walk down the bounds, with one ray in each SIMD lane. This
// is what a single walk keeps on the call stack. Compiled once per SIMD target.
#if defined(TERRAIN_CURSORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_CURSORS_INL
#undef TERRAIN_CURSORS_INL
#else
#define TERRAIN_CURSORS_INL
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "collision/ray/ray_bundle.hpp"
#include "collision/ray/squares_met-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

// A square of rank r is 4^r cells wide.
constexpr int cell_rank = 0;
constexpr int leaf_rank = 1;
constexpr int rank_of_level(int level) { return level + 2; }

/// The rays that have come to each kind of square.
struct Arrivals {
  RayBundle::List cells;
  RayBundle::List leaves;
  RayBundle::List low_nodes;  ///< At level 0.
  RayBundle::List high_nodes;
};

/// Writes the slots of the vector at `first` that are picked, and perhaps a few more, and returns
/// how many are.
HWY_INLINE std::size_t list_slots(Slot first, hn::Mask<decltype(ints)> picked, Slot* list) {
  if constexpr (lanes == 16) {
    return hn::CompressStore(hn::Set(ints, first) + hn::Iota(ints, 0), picked, ints, list);
  } else {
    // Without the instruction, Highway 1.0 built by GCC copies its table at every call.
    static constexpr auto lanes_in = [] {
      std::array<std::array<std::uint8_t, 8>, 256> table{};
      for (unsigned set = 0; set < 256; ++set) {
        for (unsigned rest = set, index = 0; rest != 0; rest &= rest - 1) {
          table[set][index++] = static_cast<std::uint8_t>(std::countr_zero(rest));
        }
      }
      return table;
    }();
    const std::uint32_t set = bits_of(ints, picked);
    const auto picked_lanes =
        hn::LoadU(hn::Rebind<std::uint8_t, decltype(ints)>(), lanes_in[set].data());
    hn::StoreU(hn::Set(ints, first) + hn::PromoteTo(ints, picked_lanes), ints, list);
    return hwy::PopCount(set);
  }
}

class Cursors {
 public:
  static constexpr std::size_t capacity = RayBundle::capacity;

  HWY_INLINE void set_path(std::size_t slot, const RayPath& path) {
    roots_.set(slot, path.root);
    lines_.set(slot, path.line);
  }

  /// Takes a ray's path away, so that it never moves.
  HWY_INLINE void drop(std::size_t slot) { roots_.set(slot, {}); }

  /// Puts the first `count` rays, a multiple of the lanes, at the roots of their paths.
  HWY_INLINE void begin(std::size_t count) {
    std::int32_t top_level = 0;
    for (std::size_t slot = 0; slot < count; ++slot) {
      offsets_x_[slot] = offsets_y_[slot] = is_held_[slot] = 0;
      const std::int32_t level = roots_[slot].level;
      top_level = std::max(top_level, level);
    }
    words_ = rank_of_level(top_level) / 2 + 1;
    for (int word = 0; word < words_; ++word) {
      for (std::size_t slot = 0; slot < count; ++slot) {
        const PathRoot root = roots_[slot];
        const int rank = rank_of_level(root.level);
        waiting_[word][slot] = rank >> 1 == word ? root.nodes << (rank & 1) * squares : 0;
      }
    }
    vector_count_ = count / lanes;
    wake_all();
  }

  /// The squares, within its current one, that a ray has to look into.
  HWY_INLINE void note(Slot slot, unsigned rank, std::uint32_t met) {
    static_assert(std::endian::native == std::endian::little);
    const auto set = static_cast<std::uint16_t>(in_ray_order(met, roots_[slot].flips));
    std::memcpy(reinterpret_cast<std::byte*>(&waiting_[rank / 2][slot]) + rank % 2 * sizeof set,
                &set, sizeof set);
  }

  /// Ends a ray's walk.
  HWY_INLINE void stop(Slot slot) {
    for (int word = 0; word < words_; ++word) {
      waiting_[word][slot] = 0;
    }
  }

  /// A ray that comes to a cell is held there. This lets go those that have no hit.
  HWY_INLINE void release(const double* fractions) {
    const std::size_t count = vector_count_ * lanes;
    for (std::size_t slot = 0; slot < count; ++slot) {
      is_held_[slot] = static_cast<int>(fractions[slot] < RayHit::never);
    }
    wake_all();
  }

  bool has_squares_waiting(std::size_t slot) const {
    return std::any_of(waiting_, waiting_ + words_,
                       [slot](const auto& word) { return word[slot] != 0; });
  }

  bool is_any_awake() const { return awake_count_ > 0; }

  /// Takes each ray that is not held to its next square. Cells are added to those in `arrivals`,
  /// and the other lists start afresh. Short loops overlap better than one long one would.
  HWY_INLINE void move_on(const Grid& grid, Arrivals& arrivals) {
    std::size_t count = 0;
    for (const Slot first : std::span(awake_, awake_count_)) {
      awake_[count] = first;
      count += static_cast<std::size_t>(pop(first));
    }
    awake_count_ = count;
    const std::span<const Slot> awake(awake_, count);
    for (const Slot first : awake) {
      go_to_square(grid, first);
    }
    std::size_t cells = arrivals.cells.count;
    std::size_t leaves = 0;
    std::size_t low_nodes = 0;
    std::size_t high_nodes = 0;
    for (const Slot first : awake) {
      find_crossings(first);
      const Ints rank = load(ranks_, first);
      cells += list_slots(first, rank == each(cell_rank), arrivals.cells.slots + cells);
      leaves += list_slots(first, rank == each(leaf_rank), arrivals.leaves.slots + leaves);
      low_nodes +=
          list_slots(first, rank == each(rank_of_level(0)), arrivals.low_nodes.slots + low_nodes);
      high_nodes +=
          list_slots(first, rank > each(rank_of_level(0)), arrivals.high_nodes.slots + high_nodes);
      hn::Store(hn::IfThenElse(rank == each(cell_rank), each(1), load(is_held_, first)), ints,
                is_held_ + first);
    }
    arrivals.cells.count = cells;
    arrivals.leaves.count = leaves;
    arrivals.low_nodes.count = low_nodes;
    arrivals.high_nodes.count = high_nodes;
  }

  // A ray's current square, by its first cell.
  std::int32_t column(Slot slot) const { return roots_[slot].column + offsets_x_[slot]; }
  std::int32_t row(Slot slot) const { return roots_[slot].row + offsets_y_[slot]; }
  int level(Slot slot) const { return ranks_[slot] - rank_of_level(0); }

  HWY_INLINE PathLine line(Slot slot) const { return lines_[slot]; }
  HWY_INLINE Crossings crossings(Slot slot) const { return {along_x_.of(slot), along_y_.of(slot)}; }

 private:
  using IntFlags = hn::Mask<decltype(ints)>;
  static constexpr std::int32_t no_rank = -1;

  static HWY_INLINE Ints each(std::int32_t value) { return hn::Set(ints, value); }
  static HWY_INLINE Ints load(const std::int32_t* values, Slot first) {
    return hn::Load(ints, values + first);
  }

  HWY_INLINE void wake_all() {
    awake_count_ = vector_count_;
    for (std::size_t vector = 0; vector < vector_count_; ++vector) {
      awake_[vector] = static_cast<Slot>(vector * lanes);
    }
  }

  /// Takes the first of the smallest squares that wait out of each ray's sets, into `taken_`.
  /// False if no ray of the vector has one.
  HWY_INLINE bool pop(Slot first) {
    IntFlags seeks = load(is_held_, first) == each(0);
    Ints taken = each(0);
    Ints its_word = each(0);
    Ints index = each(0);
    for (int word = 0; word < words_; ++word, index = index + each(1)) {
      const Ints bits = load(waiting_[word], first);
      const Ints lowest = hn::IfThenElseZero(seeks, hn::And(bits, each(0) - bits));
      hn::Store(hn::Xor(bits, lowest), ints, waiting_[word] + first);
      taken = hn::Or(taken, lowest);
      its_word = hn::IfThenElse(seeks, index, its_word);
      seeks = hn::And(seeks, bits == each(0));
    }
    // The exponent of a single bit's float is that bit's place plus 127.
    const Ints place =
        hn::ShiftRight<23>(hn::BitCast(ints, hn::ConvertTo(floats, taken))) + each(1);
    const IntFlags stays = taken == each(0);
    hn::Store(hn::IfThenElse(stays, each(-1),
                             hn::Or(hn::ShiftLeft<5>(its_word), hn::And(place, each(31)))),
              ints, taken_ + first);
    return !hn::AllTrue(ints, stays);
  }

  /// A square that waits lies in a parent that the ray is still in, so only the low bits of the
  /// ray's offsets change.
  HWY_INLINE void go_to_square(const Grid& grid, Slot first) {
    const Ints taken = load(taken_, first);
    const Ints rank = hn::ShiftRight<4>(taken);
    const Ints number = hn::Xor(taken, load(roots_.column(&PathRoot::flips), first));
    const Ints shift = hn::And(rank + rank, each(31));
    const auto is_on_map_after = [&](Ints step, std::int32_t* offsets,
                                     std::int32_t PathRoot::*origin,
                                     const Axis& axis) TERRAIN_INLINE_LAMBDA {
      const Ints old = load(offsets, first);
      const Ints parent = hn::And(old, each(-4) << shift);
      const Ints offset =
          hn::IfThenElse(taken < each(0), old, hn::Or(parent, hn::And(step, each(3)) << shift));
      hn::Store(offset, ints, offsets + first);
      return offset < each(axis.cells) - load(roots_.column(origin), first);
    };
    // The bounds of a missing tile go on past the map's borders.
    const IntFlags on_map =
        hn::And(is_on_map_after(number, offsets_x_, &PathRoot::column, grid.x),
                is_on_map_after(hn::ShiftRight<2>(number), offsets_y_, &PathRoot::row, grid.y));
    hn::Store(hn::IfThenElse(on_map, rank, each(no_rank)), ints, ranks_ + first);
  }

  struct CrossingColumns {
    HWY_INLINE void store(Slot first, const Crossing<Floats>& crossing) {
      hn::Store(crossing.middle, floats, fields.middle + first);
      hn::Store(crossing.entry, floats, fields.entry + first);
      hn::Store(crossing.exit, floats, fields.exit + first);
      hn::Store(crossing.step, floats, fields.step + first);
    }
    HWY_INLINE Crossing<Floats> of(Slot slot) const {
      return {all(fields.middle[slot]), all(fields.entry[slot]), all(fields.exit[slot]),
              all(fields.step[slot])};
    }

    alignas(64) Crossing<float[capacity]> fields;
  };

  /// How each ray crosses the children of its square.
  HWY_INLINE void find_crossings(Slot first) {
    const Ints rank = load(ranks_, first);
    const auto field = [&](float PathLine::*member) TERRAIN_INLINE_LAMBDA {
      return hn::Load(floats, lines_.column(member) + first);
    };
    // 4^(rank − 1), made from its exponent.
    const Floats width = hn::BitCast(floats, hn::ShiftLeft<23>(rank + rank + each(127 - 2)));
    const Floats margin = field(&PathLine::margin);
    along_x_.store(first, crossing_of(load(offsets_x_, first), width, field(&PathLine::start_x),
                                      field(&PathLine::per_x), margin));
    along_y_.store(first, crossing_of(load(offsets_y_, first), width, field(&PathLine::start_y),
                                      field(&PathLine::per_y), margin));
  }

  Columns<PathRoot, std::int32_t, capacity> roots_;
  Columns<PathLine, float, capacity> lines_;
  CrossingColumns along_x_;
  CrossingColumns along_y_;
  /// 16 times a rank plus a square in ray order, or −1.
  alignas(64) std::int32_t taken_[capacity];
  alignas(64) std::int32_t offsets_x_[capacity];  ///< Of the current square, from the root.
  alignas(64) std::int32_t offsets_y_[capacity];
  alignas(64) std::int32_t ranks_[capacity];  ///< `no_rank` for a ray with nothing to look into.
  alignas(64) std::int32_t is_held_[capacity];
  /// The squares that wait, in ray order: 16 bits for each rank, and so two ranks to a word.
  alignas(64) std::int32_t waiting_[rank_of_level(level_limit) / 2][capacity];
  int words_;  ///< As many as the highest root needs.
  std::size_t vector_count_;
  /// The first slots of the vectors in which some ray may still move.
  Slot awake_[capacity / lanes];
  std::size_t awake_count_;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
