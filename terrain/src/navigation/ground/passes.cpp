#include "navigation/ground/passes.hpp"

#include "navigation/ground/clearance.hpp"

namespace terrain::detail::navigation {
namespace {

using PatchOrder = std::pair<std::int32_t, std::int32_t>;

PatchOrder order_of(const Pass& pass) {
  const Vertex cell = pass.cell(0);
  return {cell.row >> patch_shift, cell.column >> patch_shift};
}

std::span<const Pass> within(std::span<const Pass> passes, TileIndex patch, std::int32_t columns) {
  const auto from = [&](std::int32_t column) {
    return std::ranges::lower_bound(passes, PatchOrder{patch.row, column}, {}, order_of);
  };
  return {from(patch.column - columns), from(patch.column + columns + 1)};
}

const Patch& patch_of(const WalkMap& map, const Pass& pass, int end) {
  const Vertex cell = pass.cell(end);
  return map.patch_of_cell(cell.column, cell.row);
}

std::uint64_t key_of(const Patch& patch, Locale pocket) {
  return std::uint64_t{patch.index} << 16 | pocket.code;
}

}  // namespace

std::optional<Spot> end_of(const WalkMap& map, const Pass& pass, int end) {
  const Vertex cell = pass.cell(end);
  return nearest_clear_spot(map, cell.column, cell.row,
                            (end == 0 ? pass.trail.start : pass.trail.end()).spot());
}

Course course_of(const WalkMap& map, const Pass& pass, int end) {
  const Course course(*end_of(map, pass, 0), pass.trail, *end_of(map, pass, 1), pass.stops);
  return end == 0 ? course : course.reversed();
}

std::span<const Pass> Passes::of_patches(TileIndex patch, std::int32_t columns) const {
  return within(passes_, patch, columns);
}

bool Passes::replace(std::span<const TileIndex> patches, std::span<const Pass> passes) {
  const auto have_one_way = [](const Pass& one, const Pass& other) {
    return one.trail == other.trail && one.corners == other.corners;
  };
  if (std::ranges::all_of(patches, [&](TileIndex patch) {
        return std::ranges::equal(of_patches(patch), within(passes, patch, 0), have_one_way);
      })) {
    return false;
  }
  std::size_t count = passes_.size() + passes.size();
  for (const TileIndex patch : patches) {
    count -= of_patches(patch).size();
  }
  std::vector<Pass> merged;
  merged.reserve(count);
  const Pass* kept = all().data();
  for (const TileIndex patch : patches) {
    const std::span<const Pass> old = of_patches(patch);
    merged.insert(merged.end(), std::exchange(kept, old.data() + old.size()), old.data());
    std::ranges::copy(within(passes, patch, 0), std::back_inserter(merged));
  }
  merged.insert(merged.end(), kept, all().data() + all().size());
  passes_ = std::move(merged);
  return true;
}

bool Passes::set_locale(const Pass& pass, int end, Locale locale) {
  return std::exchange(passes_[&pass - passes_.data()].locales[end], locale) != locale;
}

void Passes::update(const WalkMap& map) {
  first_pocket_ = map.components.count();
  pockets_.clear();
  for (const Pass& pass : passes_) {
    for (const int end : {0, 1}) {
      if (pass.is_usable() && !pass.locales[end].is_region()) {
        pockets_.push_back(key_of(patch_of(map, pass, end), pass.locales[end]));
      }
    }
  }
  std::ranges::sort(pockets_);
  pockets_.erase(std::unique(pockets_.begin(), pockets_.end()), pockets_.end());
  pockets_.shrink_to_fit();
  if (passes_.empty()) {
    joined_ = {};
    return;
  }
  DisjointSets areas(area_count());
  for (const Pass& pass : passes_) {
    if (pass.is_usable()) {
      areas.join(area_of(map, pass, 0), area_of(map, pass, 1));
    }
  }
  joined_.update_from_areas(map, areas);
}

std::optional<Passes::Area> Passes::area_of(const WalkMap& map, const Patch& patch,
                                            Locale locale) const {
  if (locale.is_region()) {
    return map.components.of_region(patch.first_region + locale.code);
  }
  const auto key = key_of(patch, locale);
  const auto found = std::ranges::lower_bound(pockets_, key);
  return found == pockets_.end() || *found != key
             ? std::nullopt
             : std::optional(first_pocket_ + static_cast<Area>(found - pockets_.begin()));
}

Passes::Area Passes::area_of(const WalkMap& map, const Pass& pass, int end) const {
  return *area_of(map, patch_of(map, pass, end), pass.locales[end]);
}

bool Passes::leads(const WalkMap& map, Area from, Area to) const {
  return passes_.empty() ? map.components.leads(from, to)
                         : joined_.leads(joined_.of_region(from), joined_.of_region(to));
}

bool Passes::may_leave(const WalkMap& map, Area area) const {
  return passes_.empty() ? map.components.may_leave(area)
                         : joined_.may_leave(joined_.of_region(area));
}

bool Passes::may_be_entered(const WalkMap& map, Area area) const {
  return passes_.empty() ? map.components.may_be_entered(area)
                         : joined_.may_be_entered(joined_.of_region(area));
}

std::size_t Passes::memory_bytes() const {
  return bytes_of(passes_) + bytes_of(pockets_) + joined_.memory_bytes();
}

}  // namespace terrain::detail::navigation
