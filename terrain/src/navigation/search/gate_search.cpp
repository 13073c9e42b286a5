#include "navigation/search/gate_search.hpp"

namespace terrain::detail::navigation {
namespace {

/// A way through gates is a little longer than the straight line even on open ground. An estimate
/// that allows for that spares most of the search.
constexpr double estimate_weight = 1.02;

}  // namespace

void GateSearch::fit() {
  if (costs_.size() < map_.gate_count() || opened_in_.size() < map_.patches().size()) {
    constexpr std::size_t spare_gates = 256;
    const std::size_t gates = map_.gate_count() + map_.gate_count() / 2 + spare_gates;
    open_.reserve(gates);
    costs_to_goal_.reserve(spare_gates);
    visits_.resize(gates);
    costs_.resize(gates);
    opened_in_.resize(2 * map_.patches().size());
  }
}

std::size_t GateSearch::start(const Anchor& from, const Anchor& to, PatchSearch& local) {
  fit();
  ++searches_;
  open_.clear();
  goal_ = &to;
  last_gate_ = none;
  const double scale = map_.least_cost() * estimate_weight;
  estimate_scale_x_ = static_cast<float>(map_.lattice.pitch_x * scale);
  estimate_scale_y_ = static_cast<float>(map_.lattice.pitch_y * scale);

  std::size_t work = local.spread(to, Heading::inwards, to.patch->gates.size());
  costs_to_goal_.resize(to.patch->gates.size());
  for (std::uint32_t gate = 0; gate < costs_to_goal_.size(); ++gate) {
    costs_to_goal_[gate] = local.cost_to_gate(gate);
  }

  const Patch& patch = *from.patch;
  const bool shares_a_patch = &patch == to.patch;
  work += local.spread(from, Heading::outwards, patch.gates.size(), shares_a_patch ? &to : nullptr);
  best_cost_ = shares_a_patch ? local.cost_to(to) : infinity;
  open(patch);
  for (std::uint32_t gate = 0; gate < patch.gates.size(); ++gate) {
    if (const float cost = local.cost_to_gate(gate); cost < infinity) {
      leave_by(patch, gate, cost, none);
    }
  }
  return work;
}

bool GateSearch::advance() {
  while (!open_.empty() && open_.least_key() < best_cost_) {
    const Id id = open_.pop();
    if (visits_[id].role != Role::entered) {
      continue;
    }
    visits_[id].role = Role::settled;
    const Patch& patch = *visits_[id].patch;
    const std::uint32_t entry = id - patch.first_gate;
    const float cost = costs_[id];
    if (&patch == goal_->patch && cost + costs_to_goal_[entry] < best_cost_) {
      best_cost_ = cost + costs_to_goal_[entry];
      last_gate_ = id;
    }
    const auto count = static_cast<std::uint32_t>(patch.gates.size());
    for (std::uint32_t gate = 0; gate < count; ++gate) {
      const std::uint16_t crossing = patch.crossings[patch.crossing_index(entry, gate)];
      const float total =
          crossing == Patch::no_crossing ? infinity : cost + crossing * patch.crossing_unit;
      if (total < costs_[patch.first_gate + gate]) {
        leave_by(patch, gate, total, id);
      }
    }
    return true;
  }
  return false;
}

void GateSearch::list_entries(std::vector<Entry>& entries) const {
  entries.clear();
  for (Id id = last_gate_; id != none; id = visits_[id].parent) {
    entries.push_back({visits_[id].patch, id - visits_[id].patch->first_gate});
  }
}

GateSearch::Entry GateSearch::twin_of(const Entry& entry) const {
  const Side side = entry.patch->side_of_gate(entry.gate);
  const Patch& next = map_.neighbour(*entry.patch, side);
  return {&next, entry.patch->twin_in(next, side, entry.gate)};
}

void GateSearch::open(const Patch& patch) {
  if (std::exchange(opened_in_[patch.index], searches_) != searches_) {
    std::fill_n(costs_.begin() + patch.first_gate, patch.gates.size(), infinity);
  }
}

void GateSearch::leave_by(const Patch& patch, std::uint32_t gate, float cost, Id parent) {
  const auto [next, twin] = twin_of({&patch, gate});
  open(*next);
  const Id id = next->first_gate + twin;
  const Id own = patch.first_gate + gate;
  if (costs_[id] < infinity &&
      (visits_[id].role == Role::settled || visits_[own].role == Role::settled)) {
    return;
  }
  costs_[own] = costs_[id] = cost;
  visits_[own].role = Role::left;
  visits_[id] = {next, parent, Role::entered};
  const Spot corner = patch.corner();
  const float x =
      static_cast<float>(corner.x - goal_->spot.x + patch.gates[gate].x * 0.5) * estimate_scale_x_;
  const float y =
      static_cast<float>(corner.y - goal_->spot.y + patch.gates[gate].y * 0.5) * estimate_scale_y_;
  open_.push(cost + std::sqrt(x * x + y * y), id);
}

}  // namespace terrain::detail::navigation
