#include "base/guarded.hpp"
#include "base/up_axis.hpp"
#include "navigation/routes/route_finder.hpp"

namespace terrain {

namespace navigation = detail::navigation;

/// Keeps a finder for whichever ground is there, and the request for the next one.
class navigation::RoutePlanner final : Watcher {
 public:
  explicit RoutePlanner(const WalkMap& map)
      : finder_(std::in_place, map, waypoints_), watch_(map, *this) {}

  Route find(const RouteRequest& request) {
    request_ = request;
    if (finder_) {
      finder_->start(request);
    }
    return resume();
  }
  Route resume() { return !request_ ? Route{} : finder_ ? finder_->resume() : Route{why_not_}; }

 private:
  void notice_repair(const ChangedPatches& changed) override {
    if (finder_) {
      finder_->notice_repair(changed);
    }
  }

  void notice_new_ground(const WalkMap* map) noexcept override {
    finder_.reset();
    why_not_ = map == nullptr ? Status::invalid : Status::out_of_memory;
    const auto plan_anew = [&]() -> Result<void> {
      finder_.emplace(*map, waypoints_);
      return {};
    };
    if (map != nullptr && guarded(plan_anew) && request_) {
      finder_->start(*request_);
    }
  }

  /// Its room never changes, so the last route outlasts any change to the ground.
  std::vector<Waypoint> waypoints_;
  std::optional<RouteFinder> finder_;
  std::optional<RouteRequest> request_;
  Status why_not_ = Status::invalid;
  Watch watch_;
};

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
  return planner_ ? planner_->find({start, goal, options}) : Route{};
}

Route RouteSearch::resume() noexcept { return planner_ ? planner_->resume() : Route{}; }

}  // namespace terrain
