#include "terrain/coordinates.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <vector>

#include "base/option_names.hpp"
#include "gis/systems.hpp"
#include "io/catching.hpp"
#include "io/georeferencing.hpp"

namespace terrain {

using detail::catching;

struct CoordinateTransform::State {
  State(std::string_view source, std::string_view target, AxisMapping along_x, AxisMapping along_y)
      : from(source),
        to(target),
        x(along_x),
        y(along_y),
        changes_system(from != to && !detail::is_same_system(from, to)) {
    if (changes_system) {
      idle.emplace_back(from, to);
    } else {
      detail::georeference_in(from);  // Refuses what is no system.
    }
  }

  detail::Transformer borrow() {
    const std::lock_guard lock(mutex);
    if (idle.empty()) {
      return {from, to};
    }
    detail::Transformer transformer = std::move(idle.back());
    idle.pop_back();
    return transformer;
  }

  void change_system(detail::Direction direction, std::span<double> xs, std::span<double> ys) {
    if (changes_system) {
      detail::Transformer transformer = borrow();
      transformer.apply(direction, xs, ys);
      const std::lock_guard lock(mutex);
      idle.push_back(std::move(transformer));
    }
  }

  BatchResult apply(detail::Direction direction, std::span<double> xs,
                    std::span<double> ys) noexcept {
    if (xs.size() != ys.size()) {
      return BatchError{"xs and ys have unequal lengths"};
    }
    try {
      if (direction == detail::Direction::forward) {
        change_system(direction, xs, ys);
        std::ranges::for_each(xs, [&](double& value) { value = x.from_system(value); });
        std::ranges::for_each(ys, [&](double& value) { value = y.from_system(value); });
      } else {
        std::ranges::for_each(xs, [&](double& value) { value = x.to_system(value); });
        std::ranges::for_each(ys, [&](double& value) { value = y.to_system(value); });
        change_system(direction, xs, ys);
      }
    } catch (const std::exception&) {
      return BatchError{"out of memory"};
    }
    std::size_t misses = 0;
    for (std::size_t index = 0; index < xs.size(); ++index) {
      misses += std::isfinite(xs[index] + ys[index]) ? 0 : 1;
    }
    return misses;
  }

  std::string from;
  std::string to;
  AxisMapping x;
  AxisMapping y;
  bool changes_system;
  std::mutex mutex;
  std::vector<detail::Transformer>
      idle;  ///< There is one for each thread that has been busy at once.
};

CoordinateTransform::CoordinateTransform(std::shared_ptr<State> state) noexcept
    : state_(std::move(state)) {}

Result<CoordinateTransform> CoordinateTransform::between(std::string_view from,
                                                         std::string_view to) noexcept {
  return catching([&]() -> Result<CoordinateTransform> {
    return CoordinateTransform(std::make_shared<State>(from, to, AxisMapping(), AxisMapping()));
  });
}

Result<CoordinateTransform> CoordinateTransform::onto(const Layout& map,
                                                      std::string_view from) noexcept {
  return catching([&]() -> Result<CoordinateTransform> {
    const Georeference place = detail::georeference_of(map);
    if (place.system.empty()) {
      detail::refuse_data("the map states no coordinate system, so points from another cannot be ",
                          "placed on it; name its system with ", with_value(detail::option::crs));
    }
    return CoordinateTransform(std::make_shared<State>(from, place.system, place.x, place.y));
  });
}

bool CoordinateTransform::is_identity() const noexcept {
  return !state_->changes_system && state_->x == AxisMapping() && state_->y == AxisMapping();
}

BatchResult CoordinateTransform::forward(std::span<double> xs,
                                         std::span<double> ys) const noexcept {
  return state_->apply(detail::Direction::forward, xs, ys);
}

BatchResult CoordinateTransform::backward(std::span<double> xs,
                                          std::span<double> ys) const noexcept {
  return state_->apply(detail::Direction::backward, xs, ys);
}

Result<Georeference> find_system(std::string_view system) noexcept {
  return catching(
      [&]() -> Result<Georeference> { return detail::georeference_in(std::string(system)); });
}

}  // namespace terrain
