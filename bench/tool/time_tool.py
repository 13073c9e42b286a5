"""Times whole runs of the tool on a fractal map of 4097 x 4097 samples. See scripts/bench-tool."""

import argparse
import array
import itertools
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ROWS = 10_000_000
TARGET_RATIO = 20


class Bench:
    """Makes each input once, in a folder that later runs reuse."""

    def __init__(self, programs, folder):
        self.programs, self.folder = programs.resolve(), folder.resolve()
        folder.mkdir(parents=True, exist_ok=True)
        self.output = self.folder / "output"
        self.map = self.cached("map.r16", self.make_map)
        self.scale, self.offset = (folder / "scale").read_text().split()

    def cached(self, name, make):
        path = self.folder / name
        if not path.exists():
            draft = path.with_stem("draft")
            with draft.open("wb") as file:
                make(file)
            draft.rename(path)
        return path

    def make_map(self, file):
        with (self.folder / "scale").open("wb") as scale:
            subprocess.run([self.programs / "tool_bench_inputs", "map"], stdout=file, stderr=scale,
                           check=True)

    def table(self, command, rows=ROWS):
        return self.cached(f"{command}-{rows}.txt", lambda file: subprocess.run(
            [self.programs / "tool_bench_inputs", command, str(rows)], stdout=file, check=True))

    def long_table(self):
        def repeat(file):
            for _ in range(10):
                with short.open("rb") as rows:
                    shutil.copyfileobj(rows, file)
        short = self.table("sample")
        return self.cached(f"sample-{10 * ROWS}.txt", repeat)

    def binary_table(self):
        def convert(file):
            with self.table("sample").open() as rows:
                while lines := rows.readlines(1 << 20):
                    array.array("d", map(float, "".join(lines).split())).tofile(file)
        return self.cached("sample.f64", convert)

    def gmt_grid(self):
        """GMT gets its own format, uncompressed, which is the one that it reads fastest."""
        def convert(file):
            settings = ["--IO_NC4_CHUNK_SIZE=classic", "--GMT_HISTORY=false"]
            subprocess.run(["gmt", "xyz2grd", self.map, "-ZBLH", "-R0/4096/0/4096", "-I1",
                            f"-G{file.name}", *settings], cwd=self.folder, check=True)
            subprocess.run(["gmt", "grdmath", file.name, self.scale, "MUL", self.offset, "ADD", "=",
                            file.name, *settings], cwd=self.folder, check=True)
        return self.cached("map.nc", convert)

    def large_geotiff(self):
        """The same ground at 20,000 x 20,000 samples, as floats in deflated tiles."""
        def convert(file):
            grid = self.folder / "map.vrt"
            grid.write_text(
                '<VRTDataset rasterXSize="4097" rasterYSize="4097"><VRTRasterBand dataType="UInt16" '
                f'subClass="VRTRawRasterBand"><SourceFilename>{self.map}</SourceFilename>'
                '</VRTRasterBand></VRTDataset>')
            subprocess.run(["gdal_translate", "-q", "-outsize", "20000", "20000", "-ot", "Float32",
                            "-a_srs", "EPSG:32612", "-a_ullr", "490000", "4020000", "510000", "4000000",
                            "-co", "TILED=YES", "-co", "COMPRESS=DEFLATE", grid, file.name], check=True)
        return self.cached("large.tif", convert)

    def tool(self, command, *arguments):
        return [self.programs / "terrain", command, self.map, "--height-scale", self.scale,
                "--height-offset", self.offset, *arguments]

    def measure(self, command, rounds=3, output=None, table=os.devnull):
        """The best time in seconds, and the peak memory in MB. Without `output`, none is kept."""
        memory, best = self.folder / "memory", float("inf")
        for _ in range(rounds):
            with open(output or os.devnull, "wb") as file, open(table, "rb") as rows:
                start = time.perf_counter()
                subprocess.run(["time", "-f", "%M", "-o", memory, *command], stdin=rows, stdout=file,
                               stderr=subprocess.DEVNULL, cwd=self.folder, check=True)
                best = min(best, time.perf_counter() - start)
        return best, int(memory.read_text()) / 1000


def report(work, count, measured, note=""):
    seconds, megabytes = measured
    print(f"{work:58}{seconds:7.2f} s{seconds / count * 1e9:8.1f} ns{megabytes:6.0f} MB  {note}",
          flush=True)


def beside_gmt(bench):
    table, theirs = bench.table("sample"), bench.folder / "gmt-output"
    sample = bench.tool("sample", table, "--precision", "3", "--threads", "1")
    peer = ["gmt", "grdtrack", table, f"-G{bench.gmt_grid()}", "-nl", "-Z", "--GMT_HISTORY=false"]
    before = bench.measure(sample, output=bench.output)
    gmt = bench.measure(peer, 1, theirs)
    ours = min(before, bench.measure(sample, output=bench.output))
    bilinear = bench.measure(sample + ["--method", "bilinear", "--new-only"], output=bench.output)
    report("gmt grdtrack -nl -Z", ROWS, gmt)
    report("sample --precision 3", ROWS, ours, f"{gmt[0] / ours[0]:.1f}x, target {TARGET_RATIO}x")
    report("sample --precision 3 --method bilinear --new-only", ROWS, bilinear,
           f"{gmt[0] / bilinear[0]:.1f}x")
    with bench.output.open() as ours_file, theirs.open() as their_file:
        pairs = itertools.islice(itertools.zip_longest(ours_file, their_file), 0, None, 10)
        worst = max(abs(float(a) - float(b)) for a, b in pairs)
    theirs.unlink()
    bench.output.unlink()
    print(f"Bilinear heights differ from GMT's by at most {worst:.4f}.")
    if not worst < 0.001:
        sys.exit("That is more than the rounding explains.")


def geotiff(bench):
    """A few points from a large file, where reading no more than they need is all that counts."""
    dem, points = bench.large_geotiff(), bench.folder / "ten-points.txt"
    for theirs, ours, xs, ys in (
            (["-wgs84"], ["--points-crs", "EPSG:4326"], (-111.1, -110.9), (36.15, 36.32)),
            (["-geoloc"], [], (490001, 509999), (4000001, 4019999))):
        places = random.Random(1)
        points.write_text("".join(f"{places.uniform(*xs):.7f} {places.uniform(*ys):.7f}\n"
                                  for _ in range(10)))
        commands = (["gdallocationinfo", "-valonly", *theirs, dem],
                    [bench.programs / "terrain", "sample", dem, "--new-only", "--method", "nearest",
                     *ours])
        runs, heights = ([], []), [None, None]
        for _, side in itertools.product(range(10), (0, 1)):
            runs[side].append(bench.measure(commands[side], 1, bench.output, points))
            heights[side] = [float(line) for line in bench.output.read_text().split()]
        (peer, peer_memory), (seconds, memory) = map(min, runs)
        print(f"gdallocationinfo {theirs[0]:8}{peer * 1e3:6.0f} ms{peer_memory:4.0f} MB;  sample"
              f"{seconds * 1e3:6.0f} ms{memory:4.0f} MB  {seconds / peer:.2f}x its time, target 1.5x")
        if heights[0] != heights[1] or len(heights[0]) != 10:
            sys.exit(f"The heights differ: {heights}")


def scaling(bench):
    for rows, table in ((ROWS, bench.table("sample")), (10 * ROWS, bench.long_table())):
        command = bench.tool("sample", table, "--precision", "3", "--threads", "1")
        report(f"sample --precision 3, {rows:,} rows", rows, bench.measure(command, 2))


def tables(bench):
    for options in ("--precision 3", "--threads 1", "--threads 1 --fields height,normal,slope"):
        run = bench.tool("sample", bench.table("sample"), *options.split())
        report(f"sample {options}", ROWS, bench.measure(run, 2))
    run = bench.tool("sample", bench.binary_table(), "--threads", "1", "--input-format", "f64")
    report("sample --threads 1 --input-format f64", ROWS, bench.measure(run, 2))
    shapes_beside_sample(bench, ROWS // 5)


def shapes_beside_sample(bench, rows):
    """In turns and on equally many rows, so that loading the map weighs the same in each."""
    for options in ("--threads 1 --precision 3", "--threads 1"):
        runs = {"sample": [], "ground": [], "cast": []}
        for _, command in itertools.product(range(5), runs):
            run = bench.tool(command, bench.table(command, rows), *options.split())
            runs[command].append(bench.measure(run, 1))
        for command, measured in runs.items():
            ratio = min(measured)[0] / min(runs["sample"])[0]
            report(f"{command} {options}, {rows:,} rows", rows, min(measured),
                   "" if command == "sample" else f"{ratio:.1f}x sample's time, target 4x")


def spellings(bench):
    """The same points, as spreadsheets and other programs write them."""
    rows = ROWS // 5
    for name, header, spell in (
            ("named", "id,name,x,y", lambda x, y: f"17,Upper well,{x},{y}"),
            ("quoted names", "id,name,x,y", lambda x, y: f'17,"Well, upper",{x},{y}'),
            ("all quoted", '"x","y"', lambda x, y: f'"{x}","{y}"'),
            ("decimal commas", "x;y", lambda x, y: f"{x};{y}".replace(".", ",")),
            ("exponents", "# x y", lambda x, y: f"{float(x):.18e} {float(y):.18e}")):
        def respell(file):
            file.write(f"{header}\n".encode())
            with bench.table("sample").open() as plain:
                file.writelines(f"{spell(*row.split())}\n".encode()
                                for row in itertools.islice(plain, rows))
        run = bench.tool("sample", bench.cached(f"{name}.csv", respell), "--threads", "1")
        report(f"sample --threads 1, {name}", rows, bench.measure(run, 2))


def files(bench):
    report("info, per sample", 4097**2, bench.measure(bench.tool("info")))
    for kind in ("glb", "ply", "obj"):
        run = bench.tool("mesh", "--cells", "0,0,2048,2048", "--format", kind, "-o", "-")
        report(f"mesh as {kind}, per vertex", 2049**2, bench.measure(run, 1))
    report("render, per pixel", 2048**2, bench.measure(bench.tool("render", "-o", "-"), 1))


def small(bench):
    """Runs in which starting up and loading the map are most of the work."""
    island = [ROOT / "heightmap_data" / "island.png", "--height-range", "0,120"]
    points = ROOT / "heightmap_data" / "points.csv"
    for arguments in (["--version"], ["sample", *island, points], ["ground", *island, points],
                      ["mesh", *island, "--format", "glb", "-o", "-"],
                      ["render", *island, "-o", "-"]):
        seconds, _ = bench.measure([bench.programs / "terrain", *arguments], 5)
        print(f"{arguments[0]:10}{seconds * 1e3:7.1f} ms", flush=True)


def main():
    parts = {"gmt": beside_gmt, "geotiff": geotiff, "scaling": scaling, "tables": tables,
             "spellings": spellings, "files": files, "small": small}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder with the built programs")
    parser.add_argument("folder", type=Path, help="for inputs and outputs, up to 5 GB")
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)}")
    arguments = parser.parse_args()
    if not set(arguments.parts) <= set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    bench = Bench(arguments.programs, arguments.folder)
    for name in arguments.parts or parts:
        parts[name](bench)


if __name__ == "__main__":
    main()
