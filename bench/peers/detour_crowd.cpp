#include "peers/detour_crowd.hpp"

#include <recastnavigation/DetourCrowd.h>

#include <stdexcept>

namespace terrain::bench {

DetourCrowd::DetourCrowd(const RecastGround& ground, const CharacterSettings& settings,
                         int capacity, bool avoids)
    : settings_(settings), avoids_(avoids), crowd_(dtAllocCrowd(), dtFreeCrowd) {
  if (!crowd_->init(capacity, settings.radius, &ground.mesh())) {
    throw std::runtime_error("DetourCrowd could not start");
  }
  dtObstacleAvoidanceParams lowest_quality = *crowd_->getObstacleAvoidanceParams(0);
  lowest_quality.velBias = 0.5F;
  lowest_quality.adaptiveDivs = 5;
  lowest_quality.adaptiveRings = 2;
  lowest_quality.adaptiveDepth = 1;
  crowd_->setObstacleAvoidanceParams(0, &lowest_quality);
}

void DetourCrowd::add(const Vec3d& start, const Vec3d& goal, float speed) {
  dtCrowdAgentParams params = {};
  params.radius = settings_.radius;
  params.height = settings_.height;
  params.maxAcceleration = 8;
  params.maxSpeed = speed;
  params.collisionQueryRange = 5 * settings_.radius;
  params.updateFlags = avoids_ ? DT_CROWD_OBSTACLE_AVOIDANCE : 0;
  const Vec3 from = Vec3d(start.x(), start.z(), start.y()).cast<float>();
  const Vec3 to = Vec3d(goal.x(), goal.z(), goal.y()).cast<float>();
  dtCrowdAgent& agent = *crowd_->getEditableAgent(crowd_->addAgent(from.data(), &params));

  // Its own queue would take minutes of game time to find this many paths.
  const dtNavMeshQuery& query = *crowd_->getNavMeshQuery();
  const dtQueryFilter* const filter = crowd_->getFilter(0);
  query.findNearestPoly(to.data(), crowd_->getQueryHalfExtents(), filter, &agent.targetRef,
                        agent.targetPos);
  std::array<dtPolyRef, 255> path = {};
  int count = 0;
  query.findPath(agent.corridor.getFirstPoly(), agent.targetRef, agent.npos, agent.targetPos,
                 filter, path.data(), &count, path.size());
  if (count > 0) {
    // Its search is short of nodes for a long path, and then the end of that stands for the goal.
    agent.targetRef = path[count - 1];
    query.closestPointOnPoly(agent.targetRef, to.data(), agent.targetPos, nullptr);
    agent.corridor.setCorridor(agent.targetPos, path.data(), count);
    agent.targetState = DT_CROWDAGENT_TARGET_VALID;
  }
}

void DetourCrowd::step(float dt) { crowd_->update(dt, nullptr); }

}  // namespace terrain::bench
