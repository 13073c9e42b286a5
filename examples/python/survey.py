"""Surveys the sample island from Python: survey.py heightmap_data/island.png"""

import sys

import numpy as np

import terrain

SEA_LEVEL = 6

island = terrain.Terrain.load(sys.argv[1], height_range=(0, 120))

xs, ys = np.random.default_rng(1).uniform(0, 512, (2, 200_000))
heights, normals = island.surfaces_at(xs, ys)
land = heights > SEA_LEVEL
slopes = np.degrees(np.arccos(normals[land, 2]))
print(f"{land.mean():.0%} of the map is land, and {np.mean(slopes < 45):.0%} of that is walkable")

# Would a person on the land see a beacon 10 m over the highest point?
eyes = np.column_stack([xs, ys, heights + 1.7])[land]
beacon = eyes[eyes[:, 2].argmax()] + (0, 0, 10)
hits = island.raycasts(eyes, beacon - eyes)
print(f"{np.mean(hits['status'] == terrain.CLEAR):.0%} of the land sees the beacon")
