#include "sight/sight_options.hpp"

#include "failure.hpp"
#include "terrain/sight.hpp"
#include "terrain/viewshed.hpp"

namespace terrain::cli {
namespace {

double height_in(const OptionValue& value) {
  if (value.number() < 0) {
    value.refuse("a height over the ground: a negative one is under the ground");
  }
  return value.number(0, 1e9);
}

}  // namespace

double SightOptions::eye_on(const Layout& map) const {
  const double metres = map.georeference ? map.georeference->height_unit.metres : 1;
  return eye.value_or(Observer().eye_height / metres);
}

double SightOptions::curvature_on(const Map& map) const {
  const Layout& layout = map.layout();
  const bool is_on_planet =
      map.info().georeferenced || layout.georeference || layout.units == Units::degrees;
  if (!refraction) {
    return is_on_planet && !flat ? planet_curvature(layout) : 0;
  }
  if (flat || !is_on_planet) {
    throw Failure(
        flat ? "--flat leaves out refraction, so it does not go with --refraction"
             : map.path() + ": --refraction needs a georeferenced map, and this one is flat",
        ExitStatus::bad_usage);
  }
  return planet_curvature(layout, *refraction);
}

void add_sight_options(Options& options, SightOptions& sight) {
  using Value = const OptionValue&;
  options.insert(
      options.end(),
      {{"--eye", "H", "The eye's height over the ground (default: 1.7 m)",
        [&](Value value) { sight.eye = height_in(value); }},
       {"--target", "H", "The target's height over the ground (default: 0)",
        [&](Value value) { sight.target = height_in(value); }},
       {"--radius", "R",
        "How far the observer sees: in the map's unit, or in metres on a map in degrees or a "
        "stretched one (default: the whole map)",
        [&](Value value) { sight.radius = value.number(0, 1e15); }},
       {"--refraction", "K",
        "The share of the planet's curve that a line follows, such as 0.25 for radio (default: 1/7 "
        "on the Earth)",
        [&](Value value) { sight.refraction = value.number(-10, 1); }},
       {"--flat", "", "Leave out the planet's curve and refraction on a georeferenced map",
        [&](Value /*none*/) { sight.flat = true; }}});
}

}  // namespace terrain::cli
