#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {
namespace {

/// Of the depth at which a character swims. The rest allows for its sole on a slope, and for lips.
constexpr double deepest_wading_share = 0.9;

double lowest_floor_for(const CharacterSettings& settings, const NavigationOptions& options) {
  if (!options.environment.water_level) {
    return -static_cast<double>(infinity);
  }
  const double wading = deepest_wading_share * settings.swim_immersion * settings.height;
  return *options.environment.water_level -
         std::min<double>(options.max_water_depth.value_or(infinity), wading);
}

std::int32_t patches_for(std::int64_t cells) {
  return static_cast<std::int32_t>((cells + patch_mask) >> patch_shift);
}

}  // namespace

WalkMap::WalkMap(const Terrain& walked, const CharacterSettings& chosen,
                 const NavigationOptions& options, const Lattice& cells)
    : terrain(walked),
      settings(chosen),
      environment(options.environment),
      body(walked.grid(), settings, environment),
      lattice(cells),
      lowest_floor(lowest_floor_for(chosen, options)),
      max_drop(options.max_drop),
      patch_columns_(patches_for(cells.columns)),
      patch_rows_(patches_for(cells.rows)),
      table_(slot_of(patch_columns_, patch_rows_) + 1, &nothing_) {
  costs.fill(1);
  std::copy(options.material_costs.begin(), options.material_costs.end(), costs.begin());
  costs_differ = std::any_of(costs.begin(), costs.end(), [](float cost) { return cost != 1; });
}

MaterialId WalkMap::material(std::int32_t column, std::int32_t row) const {
  const std::int32_t x = lattice.in_terrain(column);
  const std::int32_t y = lattice.in_terrain(row);
  const bool is_there = grid().has_cell(x, y) && grid().tile(grid().tile_slot(x, y)) != nullptr;
  return is_there ? grid().material(x, y) : 0;
}

Patch& WalkMap::edit(std::int32_t column, std::int32_t row) {
  Patch*& entry = table_[slot_of(column, row)];
  if (entry == &nothing_) {
    patches_.push_back(std::make_unique<Patch>());
    entry = patches_.back().get();
    entry->column = column;
    entry->row = row;
    entry->index = static_cast<std::uint32_t>(patches_.size() - 1);
    is_sorted_ = false;
  }
  return *entry;
}

std::unique_ptr<Patch> WalkMap::remove(std::int32_t column, std::int32_t row) noexcept {
  std::unique_ptr<Patch> removed;
  Patch*& entry = table_[slot_of(column, row)];
  if (entry != &nothing_) {
    const std::uint32_t index = entry->index;
    patches_.back()->index = index;
    std::swap(patches_[index], patches_.back());
    removed = std::move(patches_.back());
    patches_.pop_back();
    entry = &nothing_;
    is_sorted_ = false;
  }
  return removed;
}

void WalkMap::renumber() {
  if (!is_sorted_) {
    std::sort(patches_.begin(), patches_.end(), [&](const auto& one, const auto& other) {
      return slot_of(one->column, one->row) < slot_of(other->column, other->row);
    });
    is_sorted_ = true;
  }
  gate_count_ = region_count_ = 0;
  most_in_a_patch_ = {};
  least_cost_ = patches_.empty() ? 1 : infinity;
  float greatest_cost = 0;
  std::uint32_t index = 0;
  for (const std::unique_ptr<Patch>& each : patches_) {
    each->index = index++;
    each->first_region = region_count_;
    gate_count_ += static_cast<std::uint32_t>(each->gates.size());
    region_count_ += each->regions;
    most_in_a_patch_ = {
        std::max(most_in_a_patch_.gates, each->gates.size()),
        std::max(most_in_a_patch_.nodes, each->roadmap ? each->roadmap->nodes.size() : 0)};
    least_cost_ = std::min(least_cost_, each->least_cost);
    greatest_cost = std::max(greatest_cost, each->greatest_cost);
  }
  has_one_cost_ = greatest_cost <= least_cost_;
}

std::size_t WalkMap::memory_bytes() const {
  std::size_t bytes = sizeof(*this) + table_.capacity() * sizeof(void*) + bytes_of(patches_) +
                      components.memory_bytes() + passes.memory_bytes();
  for (const std::unique_ptr<Patch>& each : patches_) {
    bytes +=
        sizeof(Patch) + bytes_of(each->gates) + bytes_of(each->crossings) + bytes_of(each->drops);
    if (each->roadmap) {
      bytes += sizeof(Roadmap) + bytes_of(each->roadmap->nodes) + bytes_of(each->roadmap->edges) +
               bytes_of(each->roadmap->rehearsed);
    }
  }
  return bytes;
}

}  // namespace terrain::detail::navigation
