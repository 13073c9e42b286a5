"""Compares baked maps with the same samples as a PNG and as deflated GeoTIFFs.

See scripts/bench-baked.
"""

import argparse
import json
import subprocess
import tempfile
import timeit
from pathlib import Path

import terrain


def run(*arguments):
    return subprocess.run(list(map(str, arguments)), check=True, capture_output=True).stdout


def milliseconds(path):
    return 1000 * min(timeit.repeat(lambda: terrain.Terrain.load(path), number=1, repeat=5))


def compare(tool, source, folder):
    """Returns the cells of the map's row."""
    info = json.loads(run("gdalinfo", "-json", source))
    kind = info["bands"][0]["type"]

    def translated(name, *options):
        run("gdal_translate", "-b", 1, *options, source, folder / name)
        return folder / name

    predictors = (1, 2, 3) if kind == "Float32" else (1, 2)
    tiffs = [translated(f"{predictor}.tif", "-co", "COMPRESS=DEFLATE", "-co",
                        f"PREDICTOR={predictor}") for predictor in predictors]
    best_tiff = min(tiffs, key=lambda path: path.stat().st_size)

    png = source if source.suffix == ".png" else None
    if png is None and kind in ("Byte", "UInt16", "Int16"):
        unsigned = ["-ot", "UInt16", "-scale", -32768, 32767, 0, 65535] if kind == "Int16" else []
        png = translated("map.png", "--config", "GDAL_PAM_ENABLED", "NO", "-a_nodata", "none",
                         *unsigned)

    baked, plain = folder / "map.terrain", folder / "plain.terrain"
    run(tool, "bake", source, "--height-scale", 1, "-o", baked)
    run(tool, "bake", baked, "--uncompressed", "-o", plain)
    sizes = [f"{path.stat().st_size / 1000:,.1f}" if path else ""
             for path in (plain, baked, png, tiffs[0], best_tiff)]
    times = [milliseconds(path) if path else None for path in (baked, png, best_tiff)]
    return [source.name, "{}×{} {}".format(*info["size"], kind), *sizes,
            *(f"{time:.2f}" if time else "" for time in times),
            f"{times[1] / times[0]:.1f}×" if png else ""]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("maps", type=Path, nargs="+")
    arguments = parser.parse_args()
    print("| Map | Samples | Uncompressed, kB | Compressed | PNG | Deflate | At its best predictor "
          "| Compressed, ms | PNG | GeoTIFF | Beside the PNG |")
    for source in arguments.maps:
        with tempfile.TemporaryDirectory() as folder:
            print("|", " | ".join(compare(arguments.tool, source, Path(folder))), "|", flush=True)


if __name__ == "__main__":
    main()
