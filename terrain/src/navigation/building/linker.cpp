#include "navigation/building/linker.hpp"

#include "navigation/building/gates.hpp"
#include "navigation/building/repair.hpp"
#include "navigation/building/stops.hpp"

namespace terrain::detail::navigation {

bool Linker::link(Patch& patch, bool has_changed) {
  list_gates(patch);
  has_changed |= first_gate_on_ != patch.first_gate_on;
  for (std::uint32_t gate = 0; !has_changed && gate < stops_.size(); ++gate) {
    has_changed = stops_[gate] != patch.spot_of_gate(gate);
  }
  const bool needs_roadmap = has_drop_gates_ || !patch.drops.empty() || has_props(map_, patch);
  std::unique_ptr<Roadmap> roadmap = needs_roadmap ? make_roadmap(patch) : nullptr;
  if (!has_changed && are_equal(roadmap, patch.roadmap)) {
    return false;
  }
  patch.gates = std::vector<Gate>(first_gate_on_.back());
  patch.first_gate_on = first_gate_on_;
  patch.roadmap = std::move(roadmap);
  const auto half_cells = [](double offset) {
    return static_cast<std::uint8_t>(std::clamp(2 * offset + 0.5, 0.0, 2.0 * patch_cells));
  };
  for (std::size_t gate = 0; gate < patch.gates.size(); ++gate) {
    patch.gates[gate] = {half_cells(stops_[gate].x - patch.corner().x),
                         half_cells(stops_[gate].y - patch.corner().y)};
  }
  crossings_.fill(patch);
  return true;
}

void Linker::list_gates(const Patch& patch) {
  stops_.clear();
  sinks_.clear();
  drops_out_.clear();
  has_drop_gates_ = false;
  for (const Side side : all_sides) {
    const Patch& next = map_.neighbour(patch, side);
    if (map_.exists(next)) {
      find_gates(map_, patch, side, stops_);
      sinks_.resize(stops_.size());
      // Both patches list the drops that lead east or north first.
      const bool leads = side == east || side == north;
      add_drop_gates(leads ? patch : next, leads ? next : patch, leads);
      add_drop_gates(leads ? next : patch, leads ? patch : next, !leads);
    }
    if (stops_.size() > most_gates) {
      throw TooManyGates{patch.corner()};
    }
    first_gate_on_[side + 1] = static_cast<std::uint16_t>(stops_.size());
  }
}

/// The foot of a drop that crosses a border is a gate.
void Linker::add_drop_gates(const Patch& from, const Patch& to, bool is_outwards) {
  for (const Drop& drop : from.drops) {
    if (&map_.patch_at(drop.foot) == &to) {
      has_drop_gates_ = true;
      const NodeIndex gate = add_stop(drop.foot, is_outwards);
      if (is_outwards) {
        drops_out_.emplace_back(drop.top, gate);
      }
    }
  }
}

NodeIndex Linker::add_stop(const Spot& spot, bool is_sink) {
  stops_.push_back(spot);
  sinks_.push_back(is_sink);
  return static_cast<NodeIndex>(stops_.size() - 1);
}

std::unique_ptr<Roadmap> Linker::make_roadmap(Patch& patch) {
  std::vector<Joint> drops;
  for (const auto& [top, gate] : drops_out_) {
    drops.push_back({add_stop(top), gate});
  }
  for (const Drop& drop : patch.drops) {
    if (&map_.patch_at(drop.foot) == &patch) {
      drops.push_back({add_stop(drop.top), add_stop(drop.foot)});
    }
  }
  find_stops(map_, patch, stops_);
  sinks_.resize(stops_.size());
  auto roadmap = std::make_unique<Roadmap>();
  patch.regions = join_stops(map_, patch, stops_, drops, sinks_, changed, *roadmap);
  return roadmap;
}

}  // namespace terrain::detail::navigation
