"""The mesh files, read back by parsers that share nothing with the writers."""

import json
import math
import struct

from tool import ToolTest


def read_obj(data):
    lines = [line.split() for line in data.decode().splitlines()]
    positions, normals = ([tuple(map(float, words)) for kind, *words in lines if kind == wanted]
                          for wanted in ("v", "vn"))
    faces = [tuple(int(corner.split("//")[0]) - 1 for corner in words)
             for kind, *words in lines if kind == "f"]
    return positions, normals, faces


def read_ply(data):
    header, body = data.split(b"end_header\n", 1)
    words = header.decode().split()
    vertices, triangles = (int(words[words.index(name) + 1]) for name in ("vertex", "face"))
    layout = "<3d3f" if "double" in words else "<6f"
    split = vertices * struct.calcsize(layout)
    rows = list(struct.iter_unpack(layout, body[:split]))
    faces = [face[1:] for face in struct.iter_unpack("<B3I", body[split:]) if face[0] == 3]
    assert len(faces) == triangles
    return [row[:3] for row in rows], [row[3:] for row in rows], faces


def read_glb(data):
    magic, version, size, json_size = struct.unpack_from("<4s3I", data)
    assert (magic, version, size, json_size % 4) == (b"glTF", 2, len(data), 0)
    scene = json.loads(data[20:20 + json_size])
    body = data[28 + json_size:]
    assert data[20 + json_size:28 + json_size] == struct.pack("<I4s", len(body), b"BIN")
    split = scene["bufferViews"][1]["byteOffset"]
    rows = list(struct.iter_unpack("<6f", body[:split]))
    faces = list(struct.iter_unpack("<3I", body[split:]))
    position, _, index = scene["accessors"]
    assert (position["count"], index["count"]) == (len(rows), 3 * len(faces))
    axes = list(zip(*rows))[:3]
    assert (position["min"], position["max"]) == (list(map(min, axes)), list(map(max, axes)))
    x, y, z = scene["nodes"][0]["translation"]
    return [(row[0] + x, row[1] + y, row[2] + z) for row in rows], [row[3:] for row in rows], faces


READERS = {"obj": read_obj, "ply": read_ply, "glb": read_glb}


def triangles_of(columns, rows, height):
    """Of the main diagonal, counter-clockwise with z up."""
    halves = (((0, 0), (1, 0), (1, 1)), ((0, 0), (1, 1), (0, 1)))
    every = ([(c + dc, r + dr, height(c + dc, r + dr)) for dc, dr in half]
             for r in rows for c in columns for half in halves)
    return [corners for corners in every if not any(math.isnan(z) for *_, z in corners)]


def in_order(triangles):
    """Each starts at its least corner, which keeps its winding."""
    return sorted(min(corners[i:] + corners[:i] for i in range(3)) for corners in triangles)


class Mesh(ToolTest):
    def read(self, kind, *arguments):
        self.run_tool("mesh", *arguments, "-o", f"mesh.{kind.upper()}")
        positions, normals, faces = READERS[kind]((self.folder / f"mesh.{kind.upper()}").read_bytes())
        self.assertEqual(len(positions), len(normals))
        return in_order([positions[index] for index in face] for face in faces), positions, normals

    def test_strips_join_into_the_terrains_triangles_without_its_voids(self):
        # 8200 columns make strips of four rows. A band of voids keeps the file small.
        def height(c, r):
            return math.nan if 6 < c < 8190 or (c + 3 * r) % 11 == 0 else (c * r) % 5 / 4
        wide = self.raw_map("wide", 8200, 11, height)
        expected = triangles_of([*range(7), *range(8189, 8199)], range(10), height)
        for kind in READERS:
            turn = (lambda x, y, z: (x, z, -y)) if kind == "glb" else (lambda *corner: corner)
            triangles, positions, _ = self.read(kind, *wide)
            self.assertEqual(triangles, in_order([turn(*at) for at in each] for each in expected))
            self.assertEqual(len(positions), len(set(positions)))

    def test_with_y_up_triangles_face_up_too(self):
        expected = in_order([(x, z, y) for x, y, z in reversed(corners)]
                            for corners in triangles_of([1], [0, 1], lambda c, r: c + 10 * r))
        for kind in READERS:
            triangles, _, normals = self.read(kind, *self.ramp, "--up", "y", "--cells", "1,0,1,2")
            self.assertEqual(triangles, expected)
            self.assert_close(normals[0], [part / math.sqrt(102) for part in (-1, 1, -10)])

    def test_a_far_away_map_keeps_its_millimetres(self):
        for kind in READERS:
            _, positions, normals = self.read(kind, *self.ramp, "--origin", "500000.001,4000000.002")
            x, y, z, normal = 500002.001, 4000002.002, 22, (-1, -10, 1)
            if kind == "glb":
                y, z, normal = z, -y, (-1, 1, 10)
            self.assert_close(positions[-1], (x, y, z))
            self.assert_close(normals[-1], [part / math.sqrt(102) for part in normal])

    def test_impossible_meshes_are_refused_and_leave_no_file(self):
        void = self.raw_map("void", 2, 2, lambda c, r: math.nan if c else 0)
        self.assert_refused(2, ".obj, .ply or .glb", "mesh", *self.ramp, "-o", "m.stl")
        self.assert_refused(2, "2 x 2 cells", "mesh", *self.ramp, "--cells", "1,1,2,1", "-o", "m.ply")
        self.assert_refused(1, "no triangle", "mesh", *void, "-o", "m.glb")
        self.assertEqual(list(self.folder.glob("m.*")), [])
