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
  grow(labels_, map_.gate_count());
  grow(costs_to_goal_, map_.most_in_a_patch().gates);
  grow(waiting_, map_.most_in_a_patch().gates);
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
  labels_in_use_ = 0;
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
  const std::uint32_t page = open(patch);
  for (std::uint32_t gate = 0; gate < patch.gates.size(); ++gate) {
    labels_[gate] = label_of(local.cost_to_gate(gate), none);
  }
  leave(page);
  return work;
}

bool GateSearch::advance(std::size_t& work, float limit) {
  limit = std::max(limit * static_cast<float>(estimate_weight), best_cost_);
  while (!open_.empty() && open_.least_key() < limit) {
    const float key = open_.least_key();
    const std::uint32_t page = open_.pop();
    if (pages_[page].key == key) {
      pages_[page].key = infinity;
      work += 1 + cross(pages_[page]) / crossings_in_a_step;
      leave(page);
      return true;
    }
  }
  return false;
}

/// Turns the links along the best way round.
void GateSearch::trace() {
  leg_from_ = leg_to_ = none;
  for (Id id = last_gate_; id != none;) {
    const Id parent = labels_[id] & none;
    labels_[id] ^= parent ^ std::exchange(leg_to_, id);
    id = parent;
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
    leg_from_ = std::exchange(leg_to_, labels_[leg_to_] & none);
  }
  return leg;
}

inline std::uint32_t GateSearch::open(const Patch& patch) {
  const std::uint32_t known = page_of_patch_[patch.index];
  if (known >= pages_.size() || pages_[known].patch != &patch) {
    page_of_patch_[patch.index] = static_cast<std::uint32_t>(pages_.size());
    pages_.push_back({&patch, labels_in_use_});
    std::fill_n(labels_.data() + labels_in_use_, patch.gates.size(), label_of(infinity, none));
    labels_in_use_ += static_cast<Id>(patch.gates.size());
  }
  return page_of_patch_[patch.index];
}

const GateSearch::Page& GateSearch::page_of(Id id) const {
  return *(std::ranges::upper_bound(pages_, id, {}, &Page::first) - 1);
}

/// Takes the gates that wait to all the others. Returns how many crossings that was.
inline std::size_t GateSearch::cross(const Page& page) {
  const Patch& patch = *page.patch;
  const auto count = static_cast<std::uint32_t>(patch.gates.size());
  Label* const labels = labels_.data() + page.first;
  std::uint32_t entries = 0;
  for (std::uint32_t gate = 0; gate < count; ++gate) {
    waiting_[entries] = gate;
    entries += static_cast<std::uint32_t>((labels[gate] & waits) != 0);
    labels[gate] &= ~waits;
  }
  const std::uint16_t* const crossings = patch.crossings.data();
  const float unit = patch.crossing_unit;
  for (const std::uint32_t entry : std::span(waiting_).first(entries)) {
    const float cost = cost_of(labels[entry]);
    const Id id = page.first + entry;
    if (&patch == goal_->patch && cost + costs_to_goal_[entry] < best_cost_) {
      best_cost_ = cost + costs_to_goal_[entry];
      last_gate_ = id;
    }
    const auto reach = [&](std::uint32_t gate, std::uint16_t crossing) {
      const Label label = label_of(cost + crossing * unit, id);
      // No tie wins, so that no way leads in a circle.
      const Label bid = label | none | -Label{crossing == Patch::no_crossing};
      labels[gate] = bid < labels[gate] ? label : labels[gate];
    };
    const std::size_t row = patch.crossing_index(entry, 0);
    const std::uint32_t in_a_row = patch.roadmap ? count : entry;
    for (std::uint32_t gate = 0; gate < in_a_row; ++gate) {
      reach(gate, crossings[row + gate]);
    }
    for (std::size_t gate = in_a_row + 1, index = row + 2 * std::size_t{entry} + 1; gate < count;
         index += ++gate) {
      reach(static_cast<std::uint32_t>(gate), crossings[index]);
    }
  }
  return std::size_t{entries} * count;
}

/// Hands each gate that has become cheaper to its twin.
inline void GateSearch::leave(std::uint32_t page_number) {
  open_.make_room(all_sides.size(),
                  [&](float key, std::uint32_t page) { return pages_[page].key != key; });
  const Patch& patch = *pages_[page_number].patch;
  const Label* const labels = labels_.data() + pages_[page_number].first;
  // In half cells, as the gates are.
  const auto goal_x = static_cast<float>(2 * (goal_->spot.x - patch.corner().x));
  const auto goal_y = static_cast<float>(2 * (goal_->spot.y - patch.corner().y));
  for (const Side side : all_sides) {
    const std::uint32_t first = patch.first_gate_on[side];
    const std::uint32_t end = patch.first_gate_on[side + 1];
    if (first == end) {
      continue;
    }
    const Patch& next = map_.neighbour(patch, side);
    const std::uint32_t next_number = open(next);
    Page& next_page = pages_[next_number];
    Label* twin = labels_.data() + next_page.first + patch.twin_in(next, side, first);
    Label least = label_of(next_page.key, 0);
    for (std::uint32_t gate = first; gate < end; ++gate, ++twin) {
      const float x = (patch.gates[gate].x - goal_x) * estimate_scale_x_;
      const float y = (patch.gates[gate].y - goal_y) * estimate_scale_y_;
      const Label if_cheaper = -Label{(labels[gate] | waits | none) < *twin};
      *twin ^= (*twin ^ (labels[gate] | waits)) & if_cheaper;
      least = std::min(least,
                       label_of(cost_of(labels[gate]) + std::sqrt(x * x + y * y), 0) | ~if_cheaper);
    }
    if (cost_of(least) < next_page.key) {
      next_page.key = cost_of(least);
      open_.push(next_page.key, next_number);
    }
  }
}

}  // namespace terrain::detail::navigation
