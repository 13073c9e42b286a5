// Replication and rollback.
#include "worlds/change_bytes.hpp"
#include "worlds/random_edits.hpp"

namespace terrain::test {
namespace {

using Bytes = std::vector<std::byte>;

TestMap level_map(float height = 10) {
  return map_of({.columns = 40, .rows = 34}, [=](int, int) { return height; });
}

template <class Edit>
Bytes changes_by(Terrain& terrain, Edit edit) {
  const Mark before = must(mark(terrain));
  must(edit());
  return must(changes_since(terrain, before));
}

Bytes dig(Terrain& terrain, double x, double y) {
  return changes_by(terrain, [&] { return raise_ground(terrain, {x, y, 2}, -1); });
}

TEST(Changes, MakeEveryKindOfCopyTheSameAsTheSenderWhateverTilesEachHas) {
  Random random(1);
  for (const TestMap& map : maps_of_nine_tiles()) {
    for (const bool sender_is_tiled : {false, true}) {
      Terrain sender = sender_is_tiled ? world_over(map) : map.build();
      std::array copies = {world_over(map), must(Terrain::tiled(map.layout, map.type, 32)),
                           map.build(), map.build()};
      must(store_floats(copies[3]));
      const Mark start = must(mark(sender));
      for (int tick = 0; tick < cases(15); ++tick) {
        const Mark before = must(mark(sender));
        for (int count = random.below(4); count > 0; --count) {
          edit_at_random(sender, map, random.bits());
          if (sender_is_tiled) {
            toggle_tile(sender, map, random);
          }
        }
        const Bytes changes = must(changes_since(sender, before));
        const auto expected = bits_in(filled_in(sender, map));
        for (Terrain& copy : copies) {
          must(apply_changes(copy, changes));
          ASSERT_EQ(revision(copy), revision(sender));
          ASSERT_TRUE(bits_in(filled_in(copy, map)) == expected) << map.name << tick;
        }
        toggle_tile(copies[0], map, random);
        toggle_tile(copies[1], map, random);
      }
      Terrain late = map.build();
      must(apply_changes(late, must(changes_since(sender, start))));
      EXPECT_TRUE(answer_alike(late, filled_in(sender, map), map));
    }
  }
}

TEST(Changes, UndoGoesToAnyLivingMarkInAnyOrderWhileTilesComeAndGo) {
  Random random(2);
  for (const TestMap& map : maps_of_nine_tiles()) {
    for (const bool tiled : {false, true}) {
      Terrain terrain = tiled ? world_over(map) : map.build();
      // Each clone stays as the terrain was, to be edited alongside after an undo.
      std::vector<std::pair<Mark, Terrain>> moments;
      Terrain expected = map.build();
      for (int round = 0; round < cases(60); ++round) {
        const int choice = moments.empty() ? 0 : random.below(6);
        const auto some =
            moments.begin() + random.below(std::max(1, static_cast<int>(moments.size())));
        if (choice < 2) {
          moments.emplace_back(must(mark(terrain)), must(expected.clone()));
        } else if (choice == 2) {
          moments.erase(some);
        } else if (choice == 3) {
          must(undo_to(terrain, some->first));
          expected = must(some->second.clone());
        }
        const std::uint64_t seed = random.bits();
        edit_at_random(terrain, map, seed);
        edit_at_random(expected, map, seed);
        if (tiled) {
          toggle_tile(terrain, map, random);
        }
        ASSERT_EQ(revision(terrain), revision(expected));
        ASSERT_TRUE(bits_in(filled_in(terrain, map)) == bits_in(expected)) << map.name << round;
      }
      EXPECT_TRUE(answer_alike(filled_in(terrain, map), expected, map));
    }
  }
}

TEST(Changes, AClientThatPredictedUndoesAndTakesTheServersWord) {
  Terrain server = level_map().build();
  Terrain client = level_map().build_tiled(16);
  const Mark confirmed = must(mark(client));
  must(raise_ground(client, {5, 5, 2}, -1));
  const Bytes truth = dig(server, 30, 30);
  EXPECT_TRUE(is_refused(apply_changes(client, truth), "edits of its own"));
  EXPECT_EQ(must(undo_to(client, confirmed)),
            (std::vector{DirtyRegion{{3, 3, 4, 4}, {2, 2, 6, 6}}}));
  EXPECT_EQ(must(apply_changes(client, truth)).front().cells, (GridRect{28, 28, 4, 4}));
  EXPECT_TRUE(bits_in(client) == bits_in(server));
}

TEST(Changes, AnUndoCanBeSentLikeAnyEdit) {
  Terrain server = level_map().build();
  Terrain client = level_map().build();
  const Mark start = must(mark(server));
  must(apply_changes(client, dig(server, 9, 9)));
  must(apply_changes(client, changes_by(server, [&] { return undo_to(server, start); })));
  EXPECT_EQ(*height_at(client, 9, 9), 10);
  EXPECT_EQ(revision(client), 0U);
}

TEST(Changes, ALateRepeatIsRefusedThoughAnUndoHasBroughtItsRevisionBack) {
  const TestMap map = level_map();
  for (const bool tiled : {false, true}) {
    Terrain server = level_map().build();
    Terrain relay = tiled ? world_over(map) : map.build();
    Terrain client = level_map().build();
    const Mark start = must(mark(server));
    std::array<std::vector<Bytes>, 2> sent;
    // The same edit and its undo, over and over, so that only two revisions occur.
    for (int tick = 0; tick < 5; ++tick) {
      sent[0].push_back(tick % 2 == 0 ? dig(server, 9, 9)
                                      : changes_by(server, [&] { return undo_to(server, start); }));
      sent[1].push_back(changes_by(relay, [&] { return apply_changes(relay, sent[0].back()); }));
      must(apply_changes(client, sent[1].back()));
      for (int earlier = 0; earlier <= tick; ++earlier) {
        EXPECT_TRUE(is_refused(apply_changes(relay, sent[0][earlier]), "applied already"));
        EXPECT_TRUE(is_refused(apply_changes(client, sent[1][earlier]), "applied already"));
      }
      ASSERT_TRUE(bits_in(client) == bits_in(server));
    }
  }
}

TEST(Changes, ThatWereOvertakenByTheirOwnUndoAreRefused) {
  Terrain server = level_map().build();
  Terrain client = level_map().build();
  const Mark acknowledged = must(mark(server));
  const Bytes delayed = dig(server, 9, 9);
  must(undo_to(server, acknowledged));
  for (int idle_tick = 0; idle_tick < 2; ++idle_tick) {
    must(apply_changes(client, must(changes_since(server, acknowledged))));
  }
  EXPECT_TRUE(is_refused(apply_changes(client, delayed), "late"));
}

TEST(Changes, CanBeReplayedAfterAnUndoToBeforeThemAndNoFurtherBack) {
  Terrain server = level_map().build();
  Terrain client = level_map().build();
  const Mark start = must(mark(server));
  const std::array sent = {dig(server, 9, 9),
                           changes_by(server, [&] { return undo_to(server, start); }),
                           dig(server, 20, 20)};
  const Mark before_all = must(mark(client));
  for (int replay = 0; replay < 2; ++replay) {
    must(undo_to(client, before_all));
    must(apply_changes(client, sent[0]));
    must(apply_changes(client, sent[1]));
    const Mark confirmed = must(mark(client));
    must(raise_ground(client, {30, 30, 2}, -1));
    must(undo_to(client, confirmed));
    EXPECT_TRUE(is_refused(apply_changes(client, sent[0]), "late"));
    must(apply_changes(client, sent[2]));
    EXPECT_TRUE(bits_in(client) == bits_in(server));
  }
}

TEST(Changes, OfAServerThatRestartedOrOfAClientThatTookOverAreNotLate) {
  Terrain server = level_map().build();
  std::array clients = {level_map().build(), level_map().build()};
  for (int tick = 0; tick < 4; ++tick) {
    must(raise_ground(server, {30, 30, 2}, 1));
  }
  for (Terrain& client : clients) {
    client = must(server.clone());
  }
  const Bytes last = dig(server, 9, 9);
  for (Terrain& client : clients) {
    must(apply_changes(client, last));
  }
  must(apply_changes(clients[1], dig(clients[0], 5, 5)));

  std::vector<float> heights(40 * 34);
  must(read_heights(clients[0], {0, 0, 40, 34}, heights));
  Terrain restarted = must(Terrain::from_samples(server.layout(), heights));
  must(set_revision(restarted, revision(clients[0])));
  must(apply_changes(clients[1], dig(restarted, 20, 20)));
  EXPECT_TRUE(bits_in(clients[1]) == bits_in(restarted));
}

TEST(Changes, OutOfOrderTwiceOrAfterOtherEditsAreRefused) {
  Terrain server = level_map().build();
  const Bytes first = dig(server, 5, 5);
  const Bytes second = dig(server, 30, 30);
  Terrain client = level_map().build();
  EXPECT_TRUE(is_refused(apply_changes(client, second), "earlier changes are missing"));
  EXPECT_TRUE(bits_in(client) == bits_in(level_map().build()));
  must(apply_changes(client, first));
  EXPECT_TRUE(is_refused(apply_changes(client, first), "applied already"));

  // The same place and the same kind of edit, with other values.
  std::array copies = {level_map().build(), level_map().build()};
  std::vector heights(100, 1.0F);
  must(set_heights(copies[0], {0, 0, 10, 10}, heights));
  heights[37] = 2;
  must(set_heights(copies[1], {0, 0, 10, 10}, heights));
  EXPECT_TRUE(is_refused(apply_changes(copies[1], dig(copies[0], 30, 30)), "revision"));
}

TEST(Changes, CopiesThatRoundTheSameEditDifferentlyDifferInRevision) {
  TestMap map = level_map(5000);
  map.type = SampleType::u16;
  map.layout.height_scale = 0.002;
  std::array copies = {map.build(), map.build()};
  must(store_floats(copies[1]));
  for (Terrain& copy : copies) {
    must(set_heights(copy, {3, 3, 1, 1}, std::array{9.0009F}));
  }
  EXPECT_NE(*copies[0].sample_height(3, 3), *copies[1].sample_height(3, 3));
  EXPECT_NE(revision(copies[0]), revision(copies[1]));
}

TEST(Changes, CopiesThatSetTheSameZeroStayAlikeWhetherOrNotAMarkLives) {
  for (const float zero : {0.0F, -0.0F}) {
    const TestMap map = level_map(-zero);
    Terrain server = map.build();
    const Mark held = must(mark(server));
    must(set_heights(server, {5, 5, 1, 1}, std::array{zero}));
    const Bytes next = dig(server, 6, 6);
    std::array peers = {map.build(), world_over(map)};
    for (Terrain& peer : peers) {
      must(set_heights(peer, {5, 5, 1, 1}, std::array{zero}));
      EXPECT_TRUE(apply_changes(peer, next));
    }
  }
}

TEST(Changes, OfAnotherMapAreRefusedEvenIfOnlyItsHeightsDiffer) {
  Terrain server = level_map().build();
  const Bytes dug = dig(server, 5, 5);
  server = level_map().build();
  const Bytes painted = changes_by(server, [&] { return paint_material(server, {5, 5, 2}, 1); });
  const TestMap higher = level_map(11);
  TestMap moved = level_map();
  moved.layout.origin_x = 1;
  for (const Bytes& changes : {dug, painted}) {
    std::array others = {higher.build(), world_over(higher), moved.build()};
    for (Terrain& other : others) {
      EXPECT_TRUE(is_refused(apply_changes(other, changes), "another map"));
      EXPECT_EQ(revision(other), 0U);
    }
  }
}

TEST(Changes, CutAnywhereOrWithAnyBitFlippedAreRefusedAndChangeNothing) {
  Terrain server = level_map().build();
  Terrain client = level_map().build();
  Bytes bytes = dig(server, 16, 16);
  for (std::size_t place = 0; place < bytes.size(); ++place) {
    ASSERT_TRUE(is_refused(apply_changes(client, std::span(bytes).first(place)), "damaged"));
    for (int bit = 0; bit < 8; ++bit) {
      bytes[place] ^= static_cast<std::byte>(1 << bit);
      ASSERT_TRUE(is_refused(apply_changes(client, bytes), "damaged"));
      bytes[place] ^= static_cast<std::byte>(1 << bit);
    }
  }
  EXPECT_TRUE(bits_in(client) == bits_in(level_map().build()));
  EXPECT_TRUE(apply_changes(client, bytes));
}

/// The changes from revision 0 that give the sample (9,18) of `level_map` the height 2.5.
Bytes by_the_manual(std::uint64_t new_revision) {
  Bytes layout;
  append(layout, 40, 4);
  append(layout, 34, 4);
  for (const double number : {1, 1, 0, 0, 1, 0}) {
    append(layout, std::bit_cast<std::uint64_t>(number), 8);
  }
  append(layout, 0, 2);
  append(layout, 0x7FC00000, 4);
  Bytes page;
  for (int place = 0; place < 64; ++place) {
    append(page, std::bit_cast<std::uint32_t>(10.0F), 4);
  }
  Bytes bytes = {std::byte{0x89}, std::byte{'T'}, std::byte{'C'}, std::byte{'H'}};
  append(bytes, 1, 4);
  append(bytes, fnv_1a(layout), 8);
  append(bytes, 0, 8);
  append(bytes, new_revision, 8);
  append(bytes, 0, 8);
  append(bytes, 1, 8);
  append(bytes, 2, 4);
  append(bytes, 1, 4);
  append(bytes, 0, 1);
  append(bytes, fnv_1a(page) >> 32, 4);
  append(bytes, 1 << (8 * 2 + 1), 8);
  append(bytes, std::bit_cast<std::uint32_t>(2.5F), 4);
  append(bytes, fnv_1a(bytes), 8);
  return bytes;
}

TEST(Changes, AreTheBytesThatTheManualDescribes) {
  Terrain terrain = level_map().build();
  const Bytes bytes = changes_by(terrain, [&] {
    return set_heights(terrain, {9, 18, 1, 1}, std::array{2.5F});
  });
  EXPECT_EQ(bytes, by_the_manual(revision(terrain)));
}

TEST(Changes, ASoundChecksumDoesNotExcuseNonsense) {
  Terrain terrain = level_map().build();
  const auto apply_with = [&](std::size_t offset, int value) {
    Bytes bytes = by_the_manual(1);
    bytes[offset] = static_cast<std::byte>(value);
    reseal_changes(bytes);
    return apply_changes(terrain, bytes);
  };
  EXPECT_TRUE(is_refused(apply_with(4, 2), "version 2"));
  EXPECT_TRUE(is_refused(apply_with(48, 4), "no sense"));     // A place past the last row.
  EXPECT_TRUE(is_refused(apply_with(55, 0x80), "no sense"));  // A page far beyond the map.
  EXPECT_TRUE(is_refused(apply_with(56, 35), "no sense"));    // No such content.
  EXPECT_TRUE(is_refused(apply_with(61, 1), "no sense"));     // More places than values.
  EXPECT_TRUE(is_refused(apply_with(72, 0x7E), "no sense"));  // A height of 5e37.
  EXPECT_EQ(*height_at(terrain, 9, 18), 10);
}

TEST(Changes, HistoryIsKeptOnlyForLivingMarksAndOnceForEachPlace) {
  Terrain terrain = level_map().build();
  const std::size_t bare = terrain.memory_bytes();
  const auto play = [&](int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      dig(terrain, 12, 12);
    }
    must(raise_ground(terrain, {12, 12, 2}, 1));
    return terrain.memory_bytes();
  };
  EXPECT_EQ(play(100), bare);
  Mark start = must(mark(terrain));
  const std::size_t with_a_mark = play(1);
  EXPECT_GT(with_a_mark, bare);
  EXPECT_EQ(play(100), with_a_mark);
  start = {};
  EXPECT_EQ(play(0), bare);
}

TEST(Changes, MarksOfOtherTerrainsAndGroundThatNoneCanReadAreRefused) {
  Terrain terrain = level_map().build_tiled(16);
  Terrain other = level_map().build();
  EXPECT_TRUE(is_refused(changes_since(terrain, must(mark(other))), "not made on this terrain"));
  EXPECT_TRUE(is_refused(undo_to(terrain, {}), "not made on this terrain"));
  const Mark held = must(mark(terrain));
  must(terrain.detach({0, 0}));
  EXPECT_TRUE(is_refused(paint_material(terrain, {3, 3}, 1), "a mark needs its ground"));
  Terrain none;
  EXPECT_TRUE(is_refused(mark(none), "no ground"));
  EXPECT_TRUE(is_refused(apply_changes(none, {}), "no ground"));
}

}  // namespace
}  // namespace terrain::test
