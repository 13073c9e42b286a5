#include "support/test_map.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <stdexcept>

namespace terrain::test {
namespace {

/// In an unoptimised replay of the scenes, `std::isnan` may be a fast-math host's copy.
bool is_nan(double value) { return value != value; }  // NOLINT(misc-redundant-expression)

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// Reliefs are whole numbers of levels, so that every sample type can hold them.
constexpr int levels_per_cell = 256;

Terrain value_of(Result<Terrain> result) {
  if (!result) {
    throw std::runtime_error(result.error().message);
  }
  return *std::move(result);
}

template <class Sample>
Terrain build_as(const TestMap& map, const Layout& layout, const GridRect& part) {
  std::vector<Sample> samples;
  for (int row = part.row; row < part.row + part.rows; ++row) {
    for (int column = part.column; column < part.column + part.columns; ++column) {
      samples.push_back(static_cast<Sample>(map.samples[row * map.layout.columns + column]));
    }
  }
  return value_of(Terrain::from_samples(layout, std::span<const Sample>(samples)));
}

Terrain build_part(const TestMap& map, const Layout& layout, const GridRect& part) {
  switch (map.type) {
    case SampleType::u16:
      return build_as<std::uint16_t>(map, layout, part);
    case SampleType::i16:
      return build_as<std::int16_t>(map, layout, part);
    default:
      return build_as<float>(map, layout, part);
  }
}

/// Value noise from 0 to 1 with knots `period` samples apart.
double noise(std::uint64_t seed, int column, int row, int period) {
  const auto knot = [&](int right, int up) {
    const std::uint64_t bits = generator::lattice_bits(generator::scramble(seed + period),
                                                       column / period + right, row / period + up);
    return static_cast<double>(bits % 1024) / 1024;
  };
  const auto ease = [&](double from, double to, int index) {
    const double t = static_cast<double>(index % period) / period;
    return from + (to - from) * (t * t * (3 - 2 * t));
  };
  return ease(ease(knot(0, 0), knot(1, 0), column), ease(knot(0, 1), knot(1, 1), column), row);
}

int level_at(const MapRecipe& recipe, int column, int row) {
  const double hills =
      7 * noise(recipe.seed, column, row, 9) + 1.5 * noise(recipe.seed, column, row, 4);
  const double grain = noise(recipe.seed, column, row, 1);
  switch (recipe.relief) {
    case Relief::smooth:
      return static_cast<int>(hills * levels_per_cell);
    case Relief::stepped:
      return static_cast<int>(hills / 2) * 2 * levels_per_cell;
    case Relief::spiky:
      return static_cast<int>((grain > 0.9 ? 120 * (grain - 0.9) : grain) * levels_per_cell);
    default:
      return levels_per_cell;
  }
}

void add_voids(TestMap& map, std::uint64_t seed) {
  if (map.type != SampleType::f32 || seed % 2 == 0) {
    map.layout.nodata = map.type == SampleType::u16 ? 65535.0F : -32768.0F;
  }
  const float marker = map.layout.nodata.value_or(not_a_number);
  Random random(seed);
  for (float& sample : map.samples) {
    sample = random.below(40) == 0 ? marker : sample;
  }
  const int first_column = random.below(map.layout.columns);
  const int first_row = random.below(map.layout.rows);
  for (int row = first_row; row < std::min(first_row + 5, map.layout.rows); ++row) {
    for (int column = first_column; column < std::min(first_column + 6, map.layout.columns);
         ++column) {
      map.sample(column, row) = marker;
    }
  }
}

std::string describe_orientation(const Layout& layout) {
  constexpr std::array names = {"main", "anti", "checker", "rows"};
  return std::string(names.at(static_cast<std::size_t>(layout.diagonal))) +
         (layout.up == UpAxis::z ? ", z up" : ", y up");
}

std::string describe(const MapRecipe& recipe) {
  constexpr std::array reliefs = {"smooth ", "stepped ", "spiky ", "flat "};
  constexpr std::array types = {"u16 ", "i16 ", "f32 "};
  return std::string(reliefs.at(static_cast<std::size_t>(recipe.relief))) +
         types.at(static_cast<std::size_t>(recipe.type)) + std::to_string(recipe.layout.columns) +
         "x" + std::to_string(recipe.layout.rows) + (recipe.voids ? " with voids, " : ", ") +
         describe_orientation(recipe.layout) + ", seed " + std::to_string(recipe.seed);
}

/// The periods of the choices share no factor, so their entries meet in many combinations.
MapRecipe assorted_recipe(std::size_t index) {
  constexpr std::array<std::array<int, 2>, 7> sizes = {
      {{22, 15}, {17, 17}, {9, 35}, {70, 19}, {33, 18}, {2, 7}, {18, 24}}};
  constexpr std::array<std::array<double, 4>, 5> spacings_and_origins = {
      {{1, 1, 0, 0},
       {2, 0.5, -7.25, 3},
       {0.05, 0.07, 0.3, -0.41},
       {1, 1, 8000, -8000},
       {30, 30, 512345.67, 4123456.78}}};
  constexpr std::array offsets_in_cells = {0.0, -40.3, 0.0, 2500.0};
  const auto [columns, rows] = sizes.at(index % 7);
  const auto [spacing_x, spacing_y, origin_x, origin_y] = spacings_and_origins.at(index % 5);
  return {.relief = static_cast<Relief>(index % 4),
          .layout = {.columns = columns,
                     .rows = rows,
                     .spacing_x = spacing_x,
                     .spacing_y = spacing_y,
                     .origin_x = origin_x,
                     .origin_y = origin_y,
                     .height_scale = index % 11 % 4 == 3 ? -1.0 : 1.0,
                     .height_offset = offsets_in_cells.at(index % 13 % 4) * spacing_x,
                     .diagonal = every_diagonal.at(index / 4 % 4),
                     .up = every_up_axis.at(index / 16)},
          .type = static_cast<SampleType>(index % 3),
          .voids = index % 11 % 3 == 2 && columns > 2,
          .seed = index};
}

}  // namespace

Terrain TestMap::build() const {
  return build_part(*this, layout, {0, 0, layout.columns, layout.rows});
}

Terrain TestMap::build_tile(const Terrain& world, TileIndex index) const {
  return build_part(*this, world.tile_layout(index), world.tile_samples(index));
}

Terrain TestMap::build_tiled(std::int32_t tile_cells) const {
  Terrain world = value_of(Terrain::tiled(layout, type, tile_cells));
  for (int row = 0; row < world.tile_counts().row; ++row) {
    for (int column = 0; column < world.tile_counts().column; ++column) {
      const auto attached = world.attach({column, row}, build_tile(world, {column, row}));
      if (!attached) {
        throw std::runtime_error(attached.error().message);
      }
    }
  }
  return world;
}

float& TestMap::sample(std::int32_t column, std::int32_t row) {
  return samples.at(row * layout.columns + column);
}

Vec3d TestMap::vertex(std::int32_t column, std::int32_t row) const {
  const float value = samples.at(row * layout.columns + column);
  return at(
      column, row,
      value == layout.nodata ? not_a_number : layout.height_offset + layout.height_scale * value);
}

Vec3d TestMap::at(double column, double row, double height) const {
  return {layout.origin_x + column * layout.spacing_x, layout.origin_y + row * layout.spacing_y,
          height};
}

Vec3d TestMap::random_point(Random& random, double margin) const {
  const double column = random.uniform(-margin, layout.columns - 1 + margin);
  const double row = random.uniform(-margin, layout.rows - 1 + margin);
  return at(column, row);
}

Vec3d TestMap::random_point_above(Random& random, double low, double high, double margin) const {
  const Vec3d point = random_point(random, margin);
  const auto nearest = [](double cells, int count) {
    return std::clamp(static_cast<int>(std::lround(cells)), 0, count - 1);
  };
  Vec3d ground = vertex(nearest((point.x() - layout.origin_x) / layout.spacing_x, layout.columns),
                        nearest((point.y() - layout.origin_y) / layout.spacing_y, layout.rows));
  while (is_nan(ground.z())) {
    const int column = random.below(layout.columns);
    ground = vertex(column, random.below(layout.rows));
  }
  return {point.x(), point.y(), ground.z() + random.uniform(low, high) * cell_size()};
}

double TestMap::cell_size() const { return std::max(layout.spacing_x, layout.spacing_y); }

bool TestMap::has_voids() const {
  return std::any_of(samples.begin(), samples.end(),
                     [&](float value) { return is_nan(value) || value == layout.nodata; });
}

bool TestMap::has_exact_grid_lines() const {
  return std::ranges::all_of(
      std::array{layout.spacing_x, layout.spacing_y, layout.origin_x, layout.origin_y},
      [](double value) { return 4 * value == std::floor(4 * value); });
}

TestMap map_of(const Layout& layout, const std::function<double(int column, int row)>& sample) {
  TestMap map{describe_orientation(layout), layout, SampleType::f32, {}};
  for (int row = 0; row < layout.rows; ++row) {
    for (int column = 0; column < layout.columns; ++column) {
      map.samples.push_back(static_cast<float>(sample(column, row)));
    }
  }
  return map;
}

std::vector<TestMap> relatives_of(const TestMap& map) {
  std::vector<TestMap> relatives;
  for (const Diagonal diagonal : every_diagonal) {
    for (const UpAxis up : every_up_axis) {
      TestMap& relative = relatives.emplace_back(map);
      relative.layout.diagonal = diagonal;
      relative.layout.up = up;
      relative.name = describe_orientation(relative.layout);
    }
  }
  return relatives;
}

TestMap random_map(const MapRecipe& recipe) {
  // Signed samples straddle zero, and floats are not whole numbers.
  const double first_sample = recipe.type == SampleType::i16 ? -700 : 0;
  const double sample_step = recipe.type == SampleType::f32   ? 0.37
                             : recipe.type == SampleType::u16 ? 21
                                                              : 1;
  TestMap map = map_of(recipe.layout, [&](int column, int row) {
    return first_sample + sample_step * level_at(recipe, column, row);
  });
  map.name = describe(recipe);
  map.type = recipe.type;
  map.layout.height_scale *=
      std::min(recipe.layout.spacing_x, recipe.layout.spacing_y) / (levels_per_cell * sample_step);
  map.layout.height_offset -= map.layout.height_scale * first_sample;
  if (recipe.voids) {
    add_voids(map, recipe.seed);
  }
  return map;
}

const std::vector<TestMap>& assorted_maps() {
  static const std::vector<TestMap> maps = [] {
    std::vector<TestMap> result;
    for (std::size_t index = 0; index < 32; ++index) {
      result.push_back(random_map(assorted_recipe(index)));
    }
    return result;
  }();
  return maps;
}

const TestMap& large_map() {
  static const TestMap map = map_of({.columns = 1500, .rows = 1500}, [](int column, int row) {
    return (column * column + 3 * row * row + column * row) % 97 / 16.0;
  });
  return map;
}

int cases(int usual) {
  static const char* const effort = std::getenv("TERRAIN_TEST_EFFORT");
  return effort == nullptr ? usual : usual * std::stoi(effort);
}

Vec3d random_direction(Random& random) {
  while (true) {
    const double x = random.uniform(-1, 1);
    const double y = random.uniform(-1, 1);
    const double z = random.uniform(-1, 1);
    const double length = std::sqrt(x * x + y * y + z * z);
    if (length > 0.1 && length <= 1) {
      return {x / length, y / length, z / length};
    }
  }
}

double random_size(Random& random, double low, double high) {
  const int doublings = std::ilogb(high / low) + 1;
  const double start = std::ldexp(low, random.below(doublings));
  return random.uniform(start, std::min(2 * start, high));
}

Vec3d random_vector(Random& random, double low, double high) {
  const double size = random_size(random, low, high);
  return random_direction(random) * size;
}

}  // namespace terrain::test
