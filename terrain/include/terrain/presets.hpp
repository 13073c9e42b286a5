// The surfaces of other engines, from the numbers that those engines show.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "terrain/layout.hpp"
#include "terrain/result.hpp"

namespace terrain {

enum class Engine : std::uint8_t { jolt, bullet, godot, unity, mujoco, raylib, unreal, terrain3d };

/// The tool's name for each engine, in the order of `Engine`.
inline constexpr std::array<std::string_view, 8> engine_names = {
    "jolt", "bullet", "godot", "unity", "mujoco", "raylib", "unreal", "terrain3d"};

struct Interval {
  double low = 0;
  double high = 0;
};

/// Triples are x, y, z in the engine's own axes and units. The tool has each field as
/// an option, such as `--preset-size`.
struct Preset {
  Engine engine = Engine::jolt;
  /// Needed for Unity (width, height, length), raylib (`size`) and MuJoCo (the
  /// first three numbers of `size`).
  std::optional<std::array<double, 3>> size = std::nullopt;
  /// For Jolt, Bullet, Godot and Terrain3D (by default 1), and Unreal (by default 100).
  std::optional<std::array<double, 3>> scale = std::nullopt;
  /// Where the engine's object stands.
  std::array<double, 3> position = {};
  /// Bullet's `minHeight` and `maxHeight`, by default those of the samples.
  std::optional<Interval> bounds = std::nullopt;
};

/// The layout that gives the engine's surface to samples that you hold in the engine's own order:
/// heights, but 16-bit values for Unity and Unreal, and 8-bit ones for raylib.
/// `values` is the lowest and highest of them, which MuJoCo and Bullet place the surface by. Only
/// Bullet has a choice of `up`.
Result<Layout> preset_layout(const Preset& preset, std::int32_t columns, std::int32_t rows,
                             Interval values, std::optional<UpAxis> up = std::nullopt) noexcept;

}  // namespace terrain
