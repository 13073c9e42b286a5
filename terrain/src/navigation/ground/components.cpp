#include "navigation/ground/components.hpp"

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {
namespace {

using Link = std::pair<Components::Id, Components::Id>;

/// Takes each component off the stack, and puts on it those that `enter` accepts among the ones
/// that the sorted links lead to.
template <class Enter>
void explore(const std::vector<Link>& links, std::vector<Components::Id>& stack, Enter enter) {
  while (!stack.empty()) {
    const Components::Id from = stack.back();
    stack.pop_back();
    for (auto link = std::lower_bound(links.begin(), links.end(), Link{from, 0});
         link != links.end() && link->first == from; ++link) {
      if (enter(link->second)) {
        stack.push_back(link->second);
      }
    }
  }
}

DisjointSets join_regions(const WalkMap& map) {
  DisjointSets sets(map.region_count());
  for (const std::unique_ptr<Patch>& patch : map.patches()) {
    for (const Side side : {east, north}) {
      const Patch& next = map.neighbour(*patch, side);
      for (std::uint32_t gate = patch->first_gate_on[side]; gate < patch->first_gate_on[side + 1];
           ++gate) {
        sets.join(patch->first_region + patch->gates[gate].region,
                  next.first_region + next.gates[patch->twin_in(next, side, gate)].region);
      }
    }
  }
  return sets;
}

}  // namespace

template <class IdOf>
void Components::mark(const WalkMap& map, IdOf id_of_region) {
  leads_.clear();
  Pairs drops;
  for (const std::unique_ptr<Patch>& patch : map.patches()) {
    const auto id_of = [&](std::uint32_t region) {
      return id_of_region(patch->first_region + region);
    };
    for (std::uint32_t region = 0; patch->is_near_missing_tile && region < patch->regions;
         ++region) {
      marks_[id_of(region)] = to_missing | from_missing;
    }
    const Roadmap* const roadmap = map.max_drop > 0 ? patch->roadmap.get() : nullptr;
    for (std::size_t node = 0; roadmap != nullptr && node < roadmap->nodes.size(); ++node) {
      for (const Roadmap::Edge& edge : roadmap->edges_of(node)) {
        const Link link = {id_of(roadmap->nodes[node].region),
                           id_of(roadmap->nodes[edge.to].region)};
        if (edge.passage == Roadmap::Passage::down && link.first != link.second) {
          drops.push_back(link);
        }
      }
    }
  }
  if (!drops.empty()) {
    follow_drops(drops);
  }
}

void Components::update(const WalkMap& map) {
  marks_.assign(join_regions(map).number_into(of_region_), 0);
  mark(map, [&](std::uint32_t region) { return of_region_[region]; });
}

void Components::update_from_areas(const WalkMap& map, DisjointSets& areas) {
  marks_.assign(areas.number_into(of_region_), 0);
  mark(map, [&](std::uint32_t region) { return of_region_[map.components.of_region(region)]; });
}

bool Components::leads(Id from, Id to) const {
  return from == to || ((marks_[from] & to_hub) != 0 && (marks_[to] & from_hub) != 0) ||
         std::binary_search(leads_.begin(), leads_.end(), Link{from, to});
}

std::size_t Components::memory_bytes() const {
  return bytes_of(of_region_) + bytes_of(marks_) + bytes_of(leads_);
}

void Components::spread(const Pairs& links, Mark mark) {
  std::vector<Id> stack;
  for (Id id = 0; id < marks_.size(); ++id) {
    if ((marks_[id] & mark) != 0) {
      stack.push_back(id);
    }
  }
  explore(links, stack, [&](Id id) {
    const bool is_new = (marks_[id] & mark) == 0;
    marks_[id] |= mark;
    return is_new;
  });
}

void Components::follow_drops(Pairs& drops) {
  std::sort(drops.begin(), drops.end());
  drops.erase(std::unique(drops.begin(), drops.end()), drops.end());
  Pairs climbs;
  std::vector<std::uint32_t> counts(marks_.size());
  for (const auto& [from, to] : drops) {
    climbs.emplace_back(to, from);
    ++counts[from];
    ++counts[to];
  }
  std::sort(climbs.begin(), climbs.end());
  const auto hub = static_cast<Id>(std::max_element(counts.begin(), counts.end()) - counts.begin());
  marks_[hub] |= to_hub | from_hub;
  spread(drops, from_hub);
  spread(drops, from_missing);
  spread(climbs, to_hub);
  spread(climbs, to_missing);

  std::vector<Id> last_seen_from(marks_.size(), hub);
  std::vector<Id> stack;
  for (Id from = 0; from < marks_.size(); ++from) {
    if (from == hub) {
      continue;
    }
    stack.push_back(from);
    explore(drops, stack, [&](Id to) {
      const bool is_new = to != hub && std::exchange(last_seen_from[to], from) != from;
      if (is_new) {
        leads_.emplace_back(from, to);
      }
      return is_new;
    });
  }
  std::sort(leads_.begin(), leads_.end());
}

}  // namespace terrain::detail::navigation
