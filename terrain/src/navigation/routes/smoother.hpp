// Shortens a path, a little at a time, and never makes it dearer.
//
// A path over bare ground of one cost is pulled taut by a funnel. Any other loses the points that
// it can do without, and has its corners cut, in passes until that gains nothing.
#pragma once

#include "navigation/routes/funnel.hpp"
#include "navigation/walking/straight_way.hpp"

namespace terrain::detail::navigation {

class Smoother {
 public:
  struct Corner {
    PathPoint point;
    StraightWay way;  ///< From the corner before.
    /// Nothing could be done about it, and its neighbours have not changed since.
    bool is_settled = false;
  };

  explicit Smoother(const WalkMap& map) : map_(map), funnel_(map) {}
  void reserve(std::size_t points);
  void clear();

  /// What is known of a path: that it is over bare ground of one cost, or even taut.
  enum class Kind : std::uint8_t { any, plain, taut };
  /// The path must last until it is done.
  void start(const Path& path, Kind kind);
  /// Adds to `work`. False if it is done.
  bool advance(std::size_t& work);

  /// A way that fails its test, and that it finds no way round, costs infinity.
  std::span<const Corner> corners() const { return corners_; }
  /// Between them they hold all the ways that it has tested and still relies on.
  std::array<std::span<const Corner>, 2> drafts() const { return {corners_, shortened_}; }

 private:
  enum class Stage : std::uint8_t { pulling, checking, measuring, shortening };

  void check_taut_way(std::size_t& work);
  void measure_way(std::size_t& work);
  bool shorten(std::size_t& work);
  bool is_slight_and_held(const Corner& corner, const Corner& next) const;
  bool saves_little(const Corner& corner, const Corner& next) const;
  bool cut_corner(const Corner& corner, Corner& next, std::size_t& work);

  const WalkMap& map_;
  Funnel funnel_;
  const Path* path_ = nullptr;
  Path taut_;
  Stage stage_ = Stage::pulling;
  bool is_taut_ = false;

  // A pass reads `corners_` from `next_` on, and writes `shortened_`.
  std::vector<Corner> corners_;
  std::vector<Corner> shortened_;
  std::size_t room_ = 0;  ///< In each.
  std::size_t next_ = 0;
  bool has_gained_ = false;
  bool cuts_corners_ = false;
};

}  // namespace terrain::detail::navigation
