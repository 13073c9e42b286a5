// Keeps the tiles around the players attached, within a memory budget. In terrain::streaming.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "terrain/grid.hpp"
#include "terrain/strided.hpp"
#include "terrain/vector.hpp"

namespace terrain {

struct StreamingOptions {
  /// Tiles that come within this distance of a position, seen from above, are wanted. It should
  /// cover the longest cast, and the way that a player goes while a tile is prepared.
  double radius = 512;
  /// The most that `memory_bytes` of the world may reach. The nearest tiles come first, and those
  /// no longer wanted stay until their room is needed. What edits have added, floats included,
  /// comes on top when it would otherwise keep a wanted tile out.
  std::size_t memory_budget = std::size_t{256} << 20;
  /// If false, or where there are no threads, each `update` prepares one tile itself.
  bool use_thread = true;
};

/// What became of the wanted tiles, and how the world changed.
struct StreamingStatus {
  std::size_t pending = 0;      ///< Still being prepared.
  std::size_t over_budget = 0;  ///< Left out for lack of room.
  std::size_t failed = 0;       ///< Left out after an error, for as long as they stay wanted.
  /// The tiles that this call attached and detached. Valid until the next call.
  std::span<const TileIndex> attached;
  std::span<const TileIndex> detached;
};

/// Serves one world. Its calls change that world, so make them between frames, while nothing
/// queries it. An edited tile leaves like any other, and comes back with its edits. A tile that the
/// game has attached stays, and counts towards the budget, until the game detaches it.
class TileStreamer {
 public:
  /// `source` is called for one tile at a time: on the worker thread, or on the caller's when an
  /// edit or `save` needs a tile that is not attached.
  static Result<TileStreamer> start(TileSource source,
                                    const StreamingOptions& options = {}) noexcept;

  TileStreamer(TileStreamer&& other) noexcept;
  TileStreamer& operator=(TileStreamer&& other) noexcept;
  /// Waits for the tile that is being prepared.
  ~TileStreamer();

  /// Attaches the tiles that are ready and orders the rest, without waiting. A tile's failure is
  /// returned once, as the error; the next call carries on without that tile.
  Result<StreamingStatus> update(Terrain& world, Strided<const Vec3d> positions) noexcept;

  /// The same, but returns only when nothing is pending: for a loading screen or a teleport.
  Result<StreamingStatus> wait(Terrain& world, Strided<const Vec3d> positions) noexcept;
  /// Likewise for tiles of the caller's choice, the most needed first.
  Result<StreamingStatus> wait_for_tiles(Terrain& world, std::span<const TileIndex> tiles) noexcept;

 private:
  class State;

  explicit TileStreamer(std::unique_ptr<State> state) noexcept;

  std::unique_ptr<State> state_;
};

}  // namespace terrain
