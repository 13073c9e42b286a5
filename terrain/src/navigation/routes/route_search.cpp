#include "base/guarded.hpp"
#include "base/up_axis.hpp"
#include "navigation/routes/route_planner.hpp"

namespace terrain {

namespace navigation = detail::navigation;

Result<RouteSearch> RouteSearch::make(const WalkableGround& ground) noexcept {
  return detail::guarded([&]() -> Result<RouteSearch> {
    if (ground.map() == nullptr) {
      return detail::invalid_argument("the walkable ground has been moved from");
    }
    return RouteSearch(std::make_unique<navigation::RoutePlanner>(*ground.map()));
  });
}

RouteSearch::RouteSearch(std::unique_ptr<navigation::RoutePlanner> planner) noexcept
    : planner_(std::move(planner)) {}
RouteSearch::RouteSearch(RouteSearch&& other) noexcept = default;
RouteSearch& RouteSearch::operator=(RouteSearch&& other) noexcept = default;
RouteSearch::~RouteSearch() = default;

Route RouteSearch::find(AnyPosition start, AnyPosition goal, const RouteOptions& options) noexcept {
  return planner_ ? planner_->find(detail::to_z_up(start, planner_->up()),
                                   detail::to_z_up(goal, planner_->up()), options)
                  : Route{};
}

Route RouteSearch::resume() noexcept { return planner_ ? planner_->resume() : Route{}; }

}  // namespace terrain
