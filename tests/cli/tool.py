"""Runs the built tool, which TERRAIN_TOOL names, in a folder of its own."""

import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

TOOL = os.path.abspath(os.environ["TERRAIN_TOOL"])
ROOT = Path(__file__).resolve().parents[2]


def numbers(output):
    """The rows of a comma-separated table without a header. An empty field is None."""
    return [[float(field) if field else None for field in line.split(",")]
            for line in output.splitlines()]


class ToolTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        # The plane z = x + 10 y, from 0,0 to 2,2.
        self.ramp = self.raw_map("ramp", 3, 3, lambda c, r: c + 10 * r)

    def raw_map(self, name, columns, rows, height):
        """Writes a float map, and returns the arguments that read it."""
        values = [height(c, r) for r in range(rows) for c in range(columns)]
        (self.folder / f"{name}.r32").write_bytes(struct.pack(f"<{len(values)}f", *values))
        return [f"{name}.r32", "--raw-size", f"{columns}x{rows}"]

    def ascii_grid(self, name, rows, corner=(0, 0), cell=10):
        """Writes a grid whose pixels are areas, northernmost row first."""
        (self.folder / name).write_text(
            f"ncols {len(rows[0])}\nnrows {len(rows)}\nxllcorner {corner[0]}\n"
            f"yllcorner {corner[1]}\ncellsize {cell}\nNODATA_value -9999\n"
            + "".join(" ".join(map(str, row)) + "\n" for row in rows))
        return name

    def start(self, *arguments, **options):
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen([TOOL, *map(str, arguments)], cwd=self.folder,
                                   **{**streams, **options})
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def run_tool(self, *arguments, table="", status=0, **options):
        """Returns standard output and standard error, with each byte as one character."""
        process = self.start(*arguments, **options)
        output, errors = process.communicate(table.encode("latin-1"))
        self.assertEqual(process.returncode, status, errors)
        return (output or b"").decode("latin-1"), (errors or b"").decode("latin-1")

    def output_of(self, *arguments, table=""):
        return self.run_tool(*arguments, table=table)[0]

    def assert_refused(self, status, cause, *arguments, table=""):
        self.assertIn(cause, self.run_tool(*arguments, table=table, status=status)[1])

    def assert_close(self, actual, expected, tolerance=1e-5):
        self.assertEqual(len(actual), len(expected))
        for index, (got, wanted) in enumerate(zip(actual, expected)):
            self.assertAlmostEqual(got, wanted, delta=tolerance, msg=f"at index {index}")
