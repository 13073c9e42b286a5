#include "navigation/search/corner_search.hpp"

#include <bit>

#include "navigation/ground/clearance.hpp"

namespace terrain::detail::navigation {
namespace {

/// In cells. Gates seldom err by more than the lesser. The work grows steeply with the allowance
/// and with the way's length, so only short ways, where an error matters most, get the greater.
constexpr double gate_error = 5;
constexpr double gate_error_of_short_ways = 12;
constexpr double longest_short_way = 120;
/// In cells. A way along a wall is a tangent, whichever way rounding turns it.
constexpr float tangent_slack = 1e-3F;

constexpr std::size_t listing_work = 16;
constexpr std::size_t tips_in_a_step_of_work = 64;

/// For the vertices along the lower side of a patch's row, whether each eighth of a turn around
/// them is free, counted from the east towards the north.
std::array<Bits, 8> free_sectors(const WalkMap& map, const Patch& patch, int local_row) {
  const std::int32_t left = patch.column * patch_cells;
  const std::int32_t row = patch.row * patch_cells + local_row;
  // The halves that lie on the line, and those that hold the side between the two cells.
  const auto beside = [&](std::int32_t cell_row, int half) {
    const Patch& eastern = map.patch_of_cell(left, cell_row);
    const Patch& western = map.patch_of_cell(left - 1, cell_row);
    const int local = cell_row & patch_mask;
    const Bits anti = map.lattice.anti_bits(cell_row);
    return std::array{eastern.free[half][local], eastern.side_bits(west, local, anti),
                      eastern.side_bits(east, local, anti) << 1 |
                          western.side_bits(east, local, anti) >> patch_mask,
                      eastern.free[half][local] << 1 | western.free[half][local] >> patch_mask};
  };
  const std::array above = beside(row, 0);
  const std::array below = beside(row - 1, 1);
  return {above[0], above[1], above[2], above[3], below[3], below[2], below[1], below[0]};
}

/// The eighths of a turn, from 0 to 3, that hold a normal of a direction.
unsigned normals_of(float x, float y) {
  const float along = std::abs(x);
  const float across = std::abs(y);
  const bool is_on_axis = std::min(along, across) <= tangent_slack;
  const unsigned rising = (is_on_axis || x * y > 0) ? 0b1100 : 0;
  const unsigned falling = (is_on_axis || x * y < 0) ? 0b0011 : 0;
  const unsigned steep = across + tangent_slack >= along ? 0b1001 : 0;
  const unsigned shallow = along + tangent_slack >= across ? 0b0110 : 0;
  return (rising | falling) & (steep | shallow);
}

}  // namespace

CornerSearch::CornerSearch(const WalkMap& map) : map_(map) {
  tips_.reserve(most_tips);
  waiting_.reserve(most_tips);
  for (std::vector<float>* list : {&xs_, &ys_, &rests_, &lengths_, &bids_}) {
    list->reserve(most_tips);
  }
}

float CornerSearch::error_of_gates(const WalkMap& map, double cost, float unit_cost) {
  const double cell = map.lattice.longer_pitch() * unit_cost;
  return static_cast<float>(
      cell * (cost < longest_short_way * cell ? gate_error_of_short_ways : gate_error));
}

void CornerSearch::start(const GateSearch& gates, const Spot& from, const Spot& to, float bound,
                         float unit_cost) {
  gates_ = &gates;
  from_ = from;
  to_ = to;
  unit_cost_ = unit_cost;
  bound_ = bound / unit_cost;
  patches_listed_ = 0;
  has_found_ = false;
  tips_.clear();
  for (std::vector<float>* list : {&xs_, &ys_, &rests_, &lengths_}) {
    list->clear();
  }
  add({to}, static_cast<float>(map_.lattice.distance(from, to)));
  add({from}, 0);
  lengths_[0] = 0;
  waiting_.assign(1, 0);
}

bool CornerSearch::advance(std::size_t& work) {
  if (patches_listed_ < gates_->patch_count()) {
    list_tips(gates_->patch(patches_listed_++));
    work += listing_work;
    return true;
  }
  if (waiting_.empty()) {
    return false;
  }
  const auto best = std::ranges::min_element(
      waiting_, {}, [&](std::uint16_t tip) { return lengths_[tip] + rests_[tip]; });
  const std::uint16_t tip = std::exchange(*best, waiting_.back());
  waiting_.pop_back();
  has_found_ = tip == 1;
  if (!has_found_) {
    work += go_on_from(tip);
  }
  return !has_found_;
}

void CornerSearch::append_way(Path& path) const {
  for (std::size_t tip = 1; tip != 0;) {
    tip = tips_[tip].parent;
    path.push_back({tips_[tip].spot});
  }
}

/// False if no way through the patch has a chance.
bool CornerSearch::list_sources(const Patch& patch) {
  sources_.shrink_to(0);
  const auto add_source = [&](const Spot& spot, float length) {
    if (length + map_.lattice.distance(spot, to_) < bound_ && !sources_.is_full()) {
      sources_.add(
          {static_cast<float>(spot.x - to_.x), static_cast<float>(spot.y - to_.y), length});
    }
  };
  if (&patch == &gates_->patch(0)) {
    add_source(from_, 0);
  } else {
    const float error = error_of_gates(map_, bound_ * unit_cost_, unit_cost_);
    for (std::uint32_t gate = 0; gate < patch.gates.size(); ++gate) {
      add_source(patch.spot_of_gate(gate), (gates_->cost_to(patch, gate) - error) / unit_cost_);
    }
  }
  return !sources_.empty();
}

void CornerSearch::list_tips(const Patch& patch) {
  const Lattice& lattice = map_.lattice;
  const Spot corner = patch.corner();
  if (!list_sources(patch)) {
    return;
  }
  const Patch& western = map_.neighbour(patch, west);
  const bool is_west_free = (western.free_columns >> patch_mask) != 0;
  const Bits free_rows = patch.free_rows & (is_west_free ? all_bits : western.free_rows);
  const double inset = lattice.inset + Lattice::inset_slack;
  for (Bits rows = ~(free_rows & free_rows << 1); rows != 0; rows &= rows - 1) {
    const int row = std::countr_zero(rows);
    const std::array<Bits, 8> free = free_sectors(map_, patch, row);
    // A tangent's normal can lie in an eighth if that and the two on each side are free.
    const auto normals_in = [&](unsigned eighth) {
      const auto at = [&](unsigned offset) { return free[(eighth + offset) % 8]; };
      return at(6) & at(7) & at(0) & at(1) & at(2) & ~(at(3) & at(4) & at(5));
    };
    for (const Side side : all_sides) {
      const unsigned later = 2U * side;
      const unsigned earlier = (later + 7) % 8;
      const Bits before = normals_in(earlier);
      const Bits after = normals_in(later);
      for (Bits columns = before | after; columns != 0; columns &= columns - 1) {
        const int column = std::countr_zero(columns);
        const unsigned normals =
            ((before >> column) & 1U) << (earlier % 4) | ((after >> column) & 1U) << (later % 4);
        offer({{corner.x + column + step_x(side) * inset, corner.y + row + step_y(side) * inset},
               static_cast<float>(-step_x(side)),
               static_cast<float>(-step_y(side)),
               static_cast<std::uint8_t>(normals)});
      }
    }
  }
}

inline void CornerSearch::offer(const Tip& tip) {
  const auto own_x = static_cast<float>(tip.spot.x - to_.x);
  const auto own_y = static_cast<float>(tip.spot.y - to_.y);
  const auto distance_to = [&](float x, float y) {
    const float along_x = (x - own_x) * static_cast<float>(map_.lattice.pitch_x);
    const float along_y = (y - own_y) * static_cast<float>(map_.lattice.pitch_y);
    return std::sqrt(along_x * along_x + along_y * along_y);
  };
  const float room = bound_ - distance_to(0, 0);
  const float straight = distance_to(xs_[1], ys_[1]);
  if (straight >= room) {
    return;
  }
  float by_gates = infinity;
  for (const Source& source : sources_) {
    by_gates = std::min(by_gates, source.length + distance_to(source.x, source.y));
  }
  if (by_gates < room && tips_.size() < most_tips && map_.lattice.holds(tip.spot)) {
    add(tip, std::max(straight, by_gates));
  }
}

void CornerSearch::add(const Tip& tip, float rest) {
  tips_.push_back(tip);
  xs_.push_back(static_cast<float>(tip.spot.x - to_.x));
  ys_.push_back(static_cast<float>(tip.spot.y - to_.y));
  rests_.push_back(rest);
  lengths_.push_back(bound_ - rest);
}

/// Returns the work done.
std::size_t CornerSearch::go_on_from(std::size_t number) {
  const Tip& here = tips_[number];
  const std::size_t count = tips_.size();
  const float length = lengths_[number];
  const float own_x = xs_[number];
  const float own_y = ys_[number];
  const auto pitch_x = static_cast<float>(map_.lattice.pitch_x);
  const auto pitch_y = static_cast<float>(map_.lattice.pitch_y);
  // A taut way turns towards the vertex, and keeps it on the same hand. At the end, any way will
  // do.
  const float came_x = own_x - xs_[here.parent];
  const float came_y = own_y - ys_[here.parent];
  const float hand = came_x * here.inward_y - came_y * here.inward_x > 0 ? 1 : -1;
  const float inward_x = here.inward_x * hand;
  const float inward_y = here.inward_y * hand;
  const float slack = tangent_slack * (std::abs(came_x) + std::abs(came_y));

  bids_.resize(count);
  for (std::size_t other = 0; other < count; ++other) {
    const float x = xs_[other] - own_x;
    const float y = ys_[other] - own_y;
    const float bid = length + std::sqrt(x * x * pitch_x * pitch_x + y * y * pitch_y * pitch_y);
    const int is_hopeful = int{bid < lengths_[other]} & int{x * inward_y - y * inward_x >= 0} &
                           int{(came_x * y - came_y * x) * hand >= -slack};
    bids_[other] = bid * static_cast<float>(is_hopeful);
  }
  std::size_t work = 1 + count / tips_in_a_step_of_work;
  for (std::size_t other = 1; other < count; ++other) {
    if (std::bit_cast<std::uint32_t>(bids_[other]) == 0) {
      continue;
    }
    const unsigned normals = normals_of(xs_[other] - own_x, ys_[other] - own_y);
    if ((normals & here.normals) == 0 || (normals & tips_[other].normals) == 0) {
      continue;
    }
    ++work;
    if (is_clear(map_, here.spot, tips_[other].spot)) {
      if (std::ranges::find(waiting_, other) == waiting_.end()) {
        waiting_.push_back(static_cast<std::uint16_t>(other));
      }
      lengths_[other] = bids_[other];
      tips_[other].parent = static_cast<std::uint16_t>(number);
    }
  }
  return work;
}

}  // namespace terrain::detail::navigation
