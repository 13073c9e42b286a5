// What everything else moves in: the ground, the sea and the village.
#pragma once

#include <functional>
#include <terrain/changes.hpp>
#include <terrain/props.hpp>

#include "map_import.hpp"

namespace demo {

using terrain::Vec3;
using terrain::Vec3d;

/// What the ground and the props are made of.
enum Material : terrain::MaterialId { turf, rubble, plaster, roof_tiles, stone };

struct Crater {
  double depth = 0;
  bool is_on_bedrock = false;  ///< It gets no deeper.
  std::vector<terrain::DirtyRegion> dirty;
};

class World {
 public:
  /// Takes a new map, and builds the village on it.
  terrain::Result<void> settle(Landscape landscape);

  const Landscape& landscape() const { return landscape_; }
  const terrain::Terrain& map() const { return landscape_.map; }
  const terrain::Props& props() const { return props_; }
  const std::vector<terrain::Prop>& buildings() const { return buildings_; }
  terrain::Environment environment() const { return {&props_, landscape_.sea_level}; }
  /// The village square.
  const Vec3d& home() const { return home_; }
  /// The map's longer side, and a cell's.
  double span() const;
  double cell_size() const;

  /// A point of the ground that suits, about as near to `start` as any.
  std::optional<Vec3d> find_ground(const Vec3d& start,
                                   const std::function<bool(const Vec3d&)>& suits) const;

  terrain::Result<Crater> dig(const Vec3d& centre);
  terrain::Result<std::vector<terrain::DirtyRegion>> fill_craters();
  /// How far the ground has been lowered at a place.
  double dug_depth(double x, double z) const;

 private:
  Vec3d find_home() const;

  Landscape landscape_;
  terrain::Terrain undug_;
  terrain::Mark before_digging_;
  terrain::Props props_{terrain::UpAxis::y};
  std::vector<terrain::Prop> buildings_;
  Vec3d home_ = Vec3d::Zero();
};

}  // namespace demo
