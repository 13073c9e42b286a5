#include "picture/reach_layer.hpp"

#include "system/progress_bar.hpp"

namespace terrain::cli {
namespace {

Colour in_reach(const Colour& ground) { return mix(ground, {40, 214, 120, ground.alpha}, 0.4F); }

Colour out_of_reach(const Colour& ground) {
  const float grey = 0.85F * (0.3F * ground.red + 0.59F * ground.green + 0.11F * ground.blue);
  return mix(ground, {grey, grey, grey, ground.alpha}, 0.7F);
}

}  // namespace

Raster<std::uint8_t> survey_reach(const Map& map, const WalkableGround& ground,
                                  const GivenPlace& from, const Frame& frame) {
  Raster<std::uint8_t> reach(frame.width(), frame.height());
  ProgressBar progress("terrain");
  const Vec3d start = position_on(map, from.x, from.y);
  for (int y = 0; y < frame.height(); ++y) {
    Vec3d last = start;
    bool was_open = false;
    for (int x = 0; x < frame.width(); ++x) {
      const Vec3d here = position_on(map, frame.x_of(x), frame.y_of(y));
      const bool is_open = is_open_ground(ground, here);
      // Much the quicker test, and most pixels pass it.
      const bool is_like_last =
          was_open && is_open && check_straight_way(ground, last, here) == Status::ok;
      // The pixel goes first, since most that are left fail by themselves. Ways lead both ways.
      reach(x, y) = is_like_last
                        ? reach(x - 1, y)
                        : static_cast<std::uint8_t>(check_reach(ground, here, start) == Status::ok);
      last = here;
      was_open = is_open;
    }
    progress.show_fraction(static_cast<double>(y) / frame.height());
  }
  return reach;
}

std::vector<LegendEntry> draw_reach(const Raster<std::uint8_t>& reach, Picture& picture) {
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      picture(x, y) = reach(x, y) != 0 ? in_reach(picture(x, y)) : out_of_reach(picture(x, y));
    }
  }
  constexpr Colour plain_ground = {190, 186, 150};
  return {{"Reachable", {in_reach(plain_ground)}}, {"Out of reach", {out_of_reach(plain_ground)}}};
}

}  // namespace terrain::cli
