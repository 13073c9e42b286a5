#include "navigation/search/gate_search.hpp"

namespace terrain::detail::navigation {
namespace {

/// A way through gates is a little longer than the straight line even on open ground. An estimate
/// that allows for that spares most of the search.
constexpr double estimate_weight = 1.02;

/// How many crossings are added up in one step of a budget.
constexpr std::size_t crossings_in_a_step = 128;

}  // namespace

void GateSearch::fit() {
  const auto grow = [](auto& list, std::size_t size) { list.resize(std::max(list.size(), size)); };
  grow(page_of_patch_, map_.patches().size());
  const std::size_t blocks = map_.gate_count() / GateLabels::block + map_.patches().size();
  grow(blocks_, blocks);
  grow(costs_, blocks * GateLabels::block);
  grow(parents_, blocks * GateLabels::block);
  grow(costs_to_goal_, map_.most_in_a_patch().gates);
  grow(entries_, map_.most_in_a_patch().gates);
  grow(cheaper_, GateLabels::room_for(map_.most_in_a_patch().gates));
  pages_.reserve(page_of_patch_.capacity());
  open_.reserve(2 * page_of_patch_.capacity() + 4 * all_sides.size());
  for (std::uint32_t page = 0; page < pages_.size(); ++page) {
    page_of_patch_[pages_[page].patch->index] = page;
  }
}

bool GateSearch::has_been_near(const ChangedPatches& changed) const {
  return std::ranges::any_of(pages_, [&](const Page& page) {
    return changed.are_near(page.patch->column, page.patch->row);
  });
}

std::size_t GateSearch::start(const Anchor& from, const Anchor& to, PatchSearch& local) {
  pages_.clear();
  open_.clear();
  ids_in_use_ = 0;
  start_ = &from;
  goal_ = &to;
  last_gate_ = none;
  const double scale = map_.least_cost() * estimate_weight;
  estimate_scale_x_ = static_cast<float>(map_.lattice.pitch_x * scale / 2);
  estimate_scale_y_ = static_cast<float>(map_.lattice.pitch_y * scale / 2);

  std::size_t work = local.spread(to, Heading::inwards, to.patch->gates.size());
  for (std::uint32_t gate = 0; gate < to.patch->gates.size(); ++gate) {
    costs_to_goal_[gate] = local.cost_to_gate(gate);
  }

  const Patch& patch = *from.patch;
  const bool shares_a_patch = &patch == to.patch;
  work += local.spread(from, Heading::outwards, patch.gates.size(), shares_a_patch ? &to : nullptr);
  best_cost_ = shares_a_patch ? local.cost_to(to) : infinity;
  open(patch);
  std::size_t reached = 0;
  for (std::uint32_t gate = 0; gate < patch.gates.size(); ++gate) {
    costs_[gate] = local.cost_to_gate(gate);
    parents_[gate] = none;
    cheaper_[reached] = gate;
    reached += costs_[gate] < infinity ? 1 : 0;
  }
  leave(pages_.front(), std::span(cheaper_).first(reached));
  return work;
}

bool GateSearch::advance(std::size_t& work, float limit) {
  limit = std::max(limit * static_cast<float>(estimate_weight), best_cost_);
  while (!open_.empty() && open_.least_key() < limit) {
    const float key = open_.least_key();
    Page& page = pages_[open_.pop()];
    if (page.key == key) {
      page.key = infinity;
      const std::span<const Entry> entries = take_entries(page);
      const std::size_t cheaper =
          cross_patch(*page.patch, entries,
                      {page.first, &costs_[page.first], &parents_[page.first]}, cheaper_.data());
      leave(page, std::span(cheaper_).first(cheaper));
      work += 1 + entries.size() * page.patch->gates.size() / crossings_in_a_step;
      return true;
    }
  }
  return false;
}

/// Turns the links along the best way round.
void GateSearch::trace() {
  leg_from_ = leg_to_ = none;
  for (Id id = last_gate_; id != none;) {
    id = std::exchange(parents_[id], std::exchange(leg_to_, id));
  }
}

GateSearch::Leg GateSearch::next_leg() {
  const Page& page = leg_from_ == none ? pages_.front() : page_of(leg_from_);
  Leg leg = {page.patch, leg_from_ == none ? Leg::no_gate : leg_from_ - page.first};
  if (leg_to_ != none) {
    const Page& next = page_of(leg_to_);
    const std::uint32_t gate = leg_to_ - next.first;
    leg.to = &next == &page
                 ? gate
                 : next.patch->twin_in(*page.patch, next.patch->side_of_gate(gate), gate);
    leg_from_ = std::exchange(leg_to_, parents_[leg_to_]);
  }
  return leg;
}

inline std::uint32_t GateSearch::open(const Patch& patch) {
  std::uint32_t& page = page_of_patch_[patch.index];
  if (page >= pages_.size() || pages_[page].patch != &patch) {
    page = static_cast<std::uint32_t>(pages_.size());
    pages_.emplace_back() = {&patch, ids_in_use_};
    for (const std::size_t end = ids_in_use_ + patch.gates.size(); ids_in_use_ < end;
         ids_in_use_ += GateLabels::block) {
      std::fill_n(&costs_[ids_in_use_], GateLabels::block, infinity);
      blocks_[ids_in_use_ / GateLabels::block] = {page};
    }
  }
  return page;
}

/// The gates that wait. In the goal's patch they may end the best way so far.
inline std::span<const Entry> GateSearch::take_entries(const Page& page) {
  std::size_t count = 0;
  for (std::uint32_t first = 0; first < page.patch->gates.size(); first += GateLabels::block) {
    Block& block = blocks_[(page.first + first) / GateLabels::block];
    for (std::uint32_t rest = std::exchange(block.waiting, 0); rest != 0; rest &= rest - 1) {
      const std::uint32_t gate = first + std::countr_zero(rest);
      entries_[count++] = {gate, costs_[page.first + gate]};
    }
  }
  const std::span<const Entry> entries = std::span(entries_).first(count);
  if (page.patch == goal_->patch) {
    for (const auto& [gate, cost] : entries) {
      if (cost + costs_to_goal_[gate] < best_cost_) {
        best_cost_ = cost + costs_to_goal_[gate];
        last_gate_ = page.first + gate;
      }
    }
  }
  return entries;
}

/// Hands the gates that have become cheaper, which are in order, to their twins.
inline void GateSearch::leave(const Page& page, std::span<const std::uint32_t> gates) {
  open_.make_room(all_sides.size(),
                  [&](float key, std::uint32_t number) { return pages_[number].key != key; });
  const Patch& patch = *page.patch;
  // In half cells, as the gates are.
  const auto goal_x = static_cast<float>(2 * (goal_->spot.x - patch.corner().x));
  const auto goal_y = static_cast<float>(2 * (goal_->spot.y - patch.corner().y));
  for (auto gate = gates.begin(); gate != gates.end();) {
    const Side side = patch.side_of_gate(*gate);
    const Patch& next = map_.neighbour(patch, side);
    const std::uint32_t next_number = open(next);
    Page& next_page = pages_[next_number];
    const Id first_twin = next_page.first + patch.twin_in(next, side, 0);
    float least = next_page.key;
    for (const std::uint32_t end = patch.first_gate_on[side + 1];
         gate != gates.end() && *gate < end; ++gate) {
      const Id twin = first_twin + *gate;
      const float cost = costs_[twin] = costs_[page.first + *gate];
      parents_[twin] = parents_[page.first + *gate];
      blocks_[twin / GateLabels::block].waiting |= 1U << (twin % GateLabels::block);
      const float x = (patch.gates[*gate].x - goal_x) * estimate_scale_x_;
      const float y = (patch.gates[*gate].y - goal_y) * estimate_scale_y_;
      least = std::min(least, cost + std::sqrt(x * x + y * y));
    }
    if (least < next_page.key) {
      next_page.key = least;
      open_.push(least, next_number);
    }
  }
}

}  // namespace terrain::detail::navigation
