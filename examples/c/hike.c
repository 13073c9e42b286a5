// The C interface on the sample island: hike heightmap_data/island.png
#include <stdio.h>
#include <stdlib.h>
#include <terrain/terrain.h>

typedef struct Tree {
  const char* kind;
  float x, y, z;
} Tree;

// One call writes the heights straight into our own structs.
static void plant_trees(const TerrainMap* island) {
  Tree trees[] = {{"oak", 215, 310, 0}, {"pine", 260, 220, 0}, {"palm", -40, 90, 0}};
  const TerrainInput xs = {&trees[0].x, TERRAIN_F32, sizeof(Tree)};
  const TerrainInput ys = {&trees[0].y, TERRAIN_F32, sizeof(Tree)};
  const TerrainOutput zs = {&trees[0].z, sizeof(Tree)};
  const TerrainMisses misses = terrain_heights_at(island, 3, xs, ys, zs, NULL);
  printf("the %s stands at %.2f m; %d of 3 trees missed the map\n", trees[0].kind, trees[0].z,
         (int)misses);
}

// Fires a shell at the ground, and makes a pit 2 m deep where it lands.
static TerrainStatus shell(TerrainMap* island, TerrainError* error) {
  TerrainHit hit;
  const TerrainStatus status =
      terrain_raycast(island, (TerrainVec3d){200, 310, 60}, (TerrainVec3d){40, 0, -100}, &hit);
  if (status != TERRAIN_OK) {
    snprintf(error->message, sizeof error->message, "the shell: %s",
             terrain_status_message(status));
    return status;
  }
  TerrainBrush crater;
  terrain_init_brush(&crater, sizeof crater);
  crater.x = hit.point.x;
  crater.y = hit.point.y;
  crater.radius = 3;
  TerrainDirtyRegion dirty;
  const TerrainStatus edited = terrain_raise_ground(island, &crater, -2, &dirty, error);
  if (edited == TERRAIN_OK) {
    printf("the shell lands at %.2f m; redraw %d by %d cells\n", hit.point.z,
           (int)dirty.cells.columns, (int)dirty.cells.rows);
  }
  return edited;
}

// Walks for five seconds, with a jump after the first.
static void hike(const TerrainMap* island) {
  TerrainCharacterSettings settings;
  terrain_init_character_settings(&settings, sizeof settings);
  settings.jump_speed = 5;

  TerrainCharacterState hiker;
  terrain_place_character(island, &settings, 215, 310, &hiker);
  int landings = 0;
  for (int tick = 0; tick < 300; ++tick) {
    const TerrainCharacterInput input = {.velocity = {0, 4, 0}, .jump = tick == 60};
    terrain_move_character(island, &settings, &hiker, &input, 1.0 / 60);
    landings += hiker.landed;
  }
  printf("the hiker is at %.0f, %.0f after %d landing\n", hiker.position.x, hiker.position.y,
         landings);
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fputs("usage: hike ISLAND.png\n", stderr);
    return 2;
  }
  TerrainLoadOptions options;
  terrain_init_load_options(&options, sizeof options);
  options.height_range = (const double[]){0, 120};

  TerrainMap* island;
  TerrainError error;
  TerrainStatus status = terrain_load(argv[1], &options, &island, &error);
  if (status == TERRAIN_OK) {
    plant_trees(island);
    hike(island);
    status = shell(island, &error);
  }
  terrain_destroy(island);
  if (status != TERRAIN_OK) {
    fprintf(stderr, "%s\n", error.message);
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
