"""Georeferenced maps through the tool: what it says, what it reads, and what it leaves alone."""

import http.server
import json
import math
import os
import struct
import subprocess
import sys
import threading
import unittest

from tool import ROOT, ToolTest, numbers

PLAIN_LINUX = sys.platform == "linux" and os.environ["TERRAIN_SANITIZED"] != "ON"


def vrt(source, side=4, system="EPSG:32612", band='dataType="Float32"', inside=""):
    return (f'<VRTDataset rasterXSize="{side}" rasterYSize="{side}"><SRS>{system}</SRS>'
            f'<GeoTransform>500000, 10, 0, {4000000 + 10 * side}, 0, -10</GeoTransform>'
            f'<VRTRasterBand {band} band="1">{inside}<SimpleSource>'
            f'<SourceFilename relativeToVRT="1">{source}</SourceFilename>'
            '<SrcRect xOff="0" yOff="0" xSize="4" ySize="4"/>'
            f'<DstRect xOff="0" yOff="0" xSize="{side}" ySize="{side}"/>'
            '</SimpleSource></VRTRasterBand></VRTDataset>')


class GisTest(ToolTest):
    def setUp(self):
        super().setUp()
        self.ascii_grid("ramp.asc", [[0, 10, 20, 30]] * 4, (500000, 4000000))

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name


class Descriptions(GisTest):
    def test_info_names_the_system_and_the_units(self):
        feet = self.write("feet.vrt", vrt("ramp.asc", system="EPSG:26913+6360"))
        text = self.output_of("info", feet)
        for words in "VRT", "EPSG:26913", "ground: metre; heights: US survey foot", "--metric":
            self.assertIn(words, text)
        facts = json.loads(self.output_of("info", feet, "--json"))
        self.assertEqual([facts[key] for key in ("units", "ground_unit", "height_unit", "heights")],
                         ["stretched", "metre", "US survey foot", {"min": 0, "max": 30}])

    def test_info_on_a_large_map_reads_its_header_alone(self):
        huge = self.write("huge.vrt", vrt("absent.tif", side=50000))
        facts = json.loads(self.output_of("info", huge, "--json"))
        self.assertEqual((facts["columns"], facts["heights"], facts["voids"]), (50000, None, None))
        self.assert_refused(1, "absent.tif", "info", huge, "--stats")
        large = self.write("large.vrt", vrt("ramp.asc", side=600))
        facts = json.loads(self.output_of("info", large, "--json", "--stats", "--memory", "1M"))
        self.assertEqual((facts["heights"], facts["voids"]), ({"min": 0, "max": 30}, 0))

    def test_a_refusal_names_the_option_as_it_is_typed(self):
        web = self.write("web.vrt", vrt("ramp.asc", system="EPSG:3857"))
        for command in ["ground"], ["cast"], ["mesh", "-o", "a.obj"]:
            self.assert_refused(1, "stretches its ground by more than 1%; --metric", *command, web)
        unknown = self.ascii_grid("unknown.asc", [[0, 1]] * 2, (7, 46), 0.001)
        self.assert_refused(1, "--crs", "sample", unknown, "--fields", "slope")
        self.assert_refused(1, "--crs", "render", unknown, "-o", "a.png")

    def test_a_system_that_proj_cannot_find_is_not_taken_for_a_flat_one(self):
        subprocess.run(["gdal_translate", "-q", "-a_srs", "EPSG:3857", "ramp.asc", "web.tif"],
                       cwd=self.folder, check=True)
        known, unknown = (struct.pack("=4H", 3072, 0, 1, code) for code in (3857, 1999))
        nameless = (self.folder / "web.tif").read_bytes().replace(b"Pseudo-Mercator", b"Unheard-of grid")
        (self.folder / "new.tif").write_bytes(nameless.replace(known, unknown))
        no_database = {**os.environ, "PROJ_DATA": str(self.folder), "PROJ_LIB": str(self.folder)}
        point = "500020,4000020\n"
        for name, environment in ("new.tif", os.environ), ("web.tif", no_database):
            run = ["sample", name, "--new-only"]
            self.assertEqual(self.run_tool(*run, table=point, env=environment)[0], "15\n")
            errors = self.run_tool(*run, "--fields", "slope", table=point, status=1, env=environment)[1]
            self.assertIn("not in PROJ's database", errors)
        slope = ["--fields", "slope", "--crs", "EPSG:3857"]
        self.assertEqual(self.output_of("sample", "new.tif", *slope, table=point),
                         self.output_of("sample", "web.tif", *slope[:2], table=point))

    def test_a_vrt_that_includes_itself_by_ever_more_names_is_refused(self):
        for folder in "a", "b":
            (self.folder / folder).mkdir()
        again = '<SimpleSource><SourceFilename relativeToVRT="1">b/../loop.vrt</SourceFilename></SimpleSource>'
        self.assert_refused(1, "loop.vrt", "info", self.write("loop.vrt", vrt("a/../loop.vrt", inside=again)))

    def test_no_output_replaces_a_tile_or_a_source(self):
        mosaic = self.write("mosaic.vrt", vrt("ramp.asc"))
        (self.folder / "tiles").mkdir()
        self.ascii_grid("tiles/a.asc", [[0, 1]] * 2)
        self.assert_refused(2, "would replace", "sample", mosaic, "-o", "ramp.asc")
        self.assert_refused(2, "would replace", "sample", "tiles", "-o", "tiles/a.asc")


class Landscapes(GisTest):
    def test_gps_points_land_in_the_pixels_that_gdal_finds(self):
        def run(*command, rows):
            return subprocess.check_output(command, input=rows, cwd=self.folder, text=True)

        self.ascii_grid("ramp.asc", [[4 * row + column for column in range(4)] for row in range(4)])
        for system in "EPSG:32612", "EPSG:3857", "EPSG:2222", "EPSG:23031":
            dem = self.write("dem.vrt", vrt("ramp.asc", system=system))
            pixels = "".join(f"{column + 0.1} {row + 0.9}\n" for row in range(4) for column in range(4))
            gps = run("gdaltransform", dem, "-t_srs", "EPSG:4326", "-output_xy", rows=pixels)
            ours = self.output_of("sample", dem, "--new-only", "--method", "nearest",
                                  "--points-crs", "EPSG:4326", table=gps)
            self.assertEqual(ours, run("gdallocationinfo", "-valonly", "-wgs84", dem, rows=gps))
            self.assertEqual(numbers(ours), [[pixel] for pixel in range(16)])

    def test_a_metric_srtm_tile_can_be_walked_on(self):
        # It rises by 100 m in each 30 seconds of arc towards the north, which are 926.3 m.
        heights = [100 * (120 - row) for row in range(121) for _ in range(121)]
        for name in "N46E007.hgt", "N61E007.hgt":
            (self.folder / name).write_bytes(struct.pack(">14641h", *heights))
            self.run_tool("bake", name, "--metric", "-o", "land.terrain")
            [[height, slope]] = numbers(self.output_of(
                "sample", "land.terrain", "--new-only", "--fields", "height,slope", table="0,0\n"))
            self.assert_close([height, slope], [6000, math.degrees(math.atan(100 / 926.3))], 0.1)
            self.assertIn("grounded", self.output_of("walk", "land.terrain", "--start", "0,0",
                                                     table="3,0,0\n3,0,0\n"))


class MapTiles(GisTest):
    def test_a_webp_tile_is_unpacked_only_if_it_is_lossless(self):
        (self.folder / "tile.ppm").write_bytes(b"P6 2 2 255\n" + bytes([1, 150, 99]) * 4)
        for lossless in "YES", "NO":
            subprocess.run(["gdal_translate", "-q", "-co", f"LOSSLESS={lossless}", "tile.ppm",
                            f"{lossless}.webp"], cwd=self.folder, check=True)
        options = ["--encoding", "terrain-rgb", "--new-only"]
        self.assertEqual(self.output_of("sample", "YES.webp", *options, table="1,1\n"), "403.5\n")
        self.assert_refused(1, "lossy compression", "sample", "NO.webp", *options)


class LargeMaps(GisTest):
    def peak_megabytes(self, *arguments, table):
        process = self.start(*arguments)
        process.stdin.write(table.encode())
        process.stdin.close()
        output = process.stdout.read().decode()
        return numbers(output), os.wait4(process.pid, 0)[2].ru_maxrss / 1000

    @unittest.skipUnless(PLAIN_LINUX, "only without a sanitizer: it measures memory")
    def test_a_map_is_read_by_tile_within_the_memory_given(self):
        large = self.write("large.vrt", vrt("ramp.asc", side=40000))
        places = [(1005 + 3970 * (i % 100), 1005 + 9970 * (i // 100)) for i in range(4000)]
        heights, megabytes = self.peak_megabytes(
            "sample", large, "--new-only", "--memory", "32M",
            table="".join(f"{500000 + x},{4000000 + y}\n" for x, y in places))
        self.assertEqual(heights, [[10 * (x // 100000)] for x, _ in places])
        self.assertLess(megabytes, 32 + 70)  # GDAL's libraries take some 50.

    def test_a_picture_that_cannot_keep_to_the_memory_given_is_refused(self):
        island = ROOT / "heightmap_data" / "island.png"
        self.assert_refused(1, "decoded whole", "sample", island, "--memory", "1M")

    @unittest.skipUnless(PLAIN_LINUX, "only without a sanitizer: it asks the GNU loader")
    def test_pictures_and_srtm_open_without_gdal(self):
        def loads_gdal(*arguments):
            errors = self.run_tool("info", *arguments, env={**os.environ, "LD_DEBUG": "files"})[1]
            return "libgdal" in errors or "libproj" in errors
        (self.folder / "N46E007.hgt").write_bytes(bytes(2 * 121 * 121))
        self.write("ramp.asc.aux.xml", '<PAMDataset><MDI key="STATISTICS_MEAN">15</MDI></PAMDataset>')
        for plain in ROOT / "heightmap_data" / "island.png", "N46E007.hgt", "ramp.asc":
            self.assertFalse(loads_gdal(plain), plain)
        self.assertTrue(loads_gdal(self.write("a.vrt", vrt("ramp.asc"))))


class Confinement(GisTest):
    """Every address in these files is that of a server of our own, on loopback."""

    def setUp(self):
        super().setUp()
        self.calls = calls = []

        class Server(http.server.HTTPServer):
            def verify_request(self, request, address):
                calls.append(address)
                return False

        server = Server(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.port = server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {
            **{name: value for name, value in os.environ.items() if "proxy" not in name.lower()},
            "PROJ_NETWORK": "ON", "PROJ_NETWORK_ENDPOINT": self.url,
            "PROJ_USER_WRITABLE_DIRECTORY": str(self.folder), "GDAL_VRT_ENABLE_PYTHON": "YES",
            "MRF_ENABLE_CACHING": "YES"}

    def assert_only_gdal_calls(self, name, cause):
        """GDAL's own program shows that the file does lead to the server."""
        errors = self.run_tool("info", name, status=1, env=self.environment)[1]
        self.assertEqual(self.calls, [], name)
        self.assertIn(cause, errors)
        subprocess.run(["gdallocationinfo", name, "1", "1"], cwd=self.folder, env=self.environment,
                       capture_output=True, check=False)
        self.assertNotEqual(self.calls, [], name)
        self.calls.clear()

    def test_a_source_on_a_server_is_not_fetched(self):
        for source in (f"/vsicurl/{self.url}/a.tif", f"{self.url}/a.tif",
                       f"/vsizip//vsicurl/{self.url}/a.zip/a.tif"):
            inner = self.write("inner.vrt", vrt(source).replace('VRT="1"', 'VRT="0"'))
            self.assert_only_gdal_calls(self.write("outer.vrt", vrt(inner)), "not a local file")
        self.assert_only_gdal_calls(f"/vsicurl/{self.url}/a.tif", "cannot open")

    def test_a_description_of_a_service_is_not_followed(self):
        service = self.write("service.xml", (
            f'<GDAL_WMS><Service name="TMS"><ServerUrl>{self.url}/${{z}}/${{x}}/${{y}}.png</ServerUrl>'
            '</Service><DataWindow><TileLevel>0</TileLevel></DataWindow></GDAL_WMS>'))
        self.assert_only_gdal_calls(service, "WMS service")
        self.assert_only_gdal_calls(self.write("a.vrt", vrt(service)), "WMS service")

    @unittest.skipUnless(sys.platform == "linux", "only the kernel can stop this")
    def test_a_library_behind_a_driver_gets_no_socket(self):
        has_postgis = b"PostGISRaster" in subprocess.check_output(["gdalinfo", "--formats"])
        source = f"PG:host=127.0.0.1 port={self.port} dbname=a table=a" if has_postgis else self.url
        cache = self.write("a.mrf", f'<MRF_META><CachedSource><Source>{source}</Source></CachedSource>'
                                    '<Raster><Size x="4" y="4" c="1"/></Raster></MRF_META>')
        self.assert_only_gdal_calls(cache, "a.mrf")

    @unittest.skipUnless(sys.platform == "linux", "only the kernel can stop this")
    def test_a_map_that_names_files_as_its_cache_writes_none(self):
        notes = self.folder / self.write("notes.txt", "mine")
        cache = self.write("a.mrf", (
            '<MRF_META><CachedSource><Source>ramp.asc</Source></CachedSource><Raster>'
            '<Size x="4" y="4" c="1"/><Compression>DEFLATE</Compression><DataFile>notes.txt</DataFile>'
            '<IndexFile>new.idx</IndexFile></Raster></MRF_META>'))
        self.run_tool("info", cache, status=1, env=self.environment)
        self.assertEqual(notes.read_bytes(), b"mine")
        self.assertFalse((self.folder / "new.idx").exists())
        subprocess.run(["gdallocationinfo", cache, "1", "1"], cwd=self.folder, env=self.environment,
                       capture_output=True, check=False)
        self.assertNotEqual(notes.read_bytes(), b"mine")

    def test_a_pixel_function_in_python_is_not_run(self):
        code = ("<PixelFunctionType>f</PixelFunctionType><PixelFunctionLanguage>Python"
                "</PixelFunctionLanguage><PixelFunctionCode>open('ran', 'w')\n"
                "def f(*arguments, **more): pass</PixelFunctionCode>")
        program = self.write("a.vrt", vrt("ramp.asc", inside=code,
                                          band='dataType="Float32" subClass="VRTDerivedRasterBand"'))
        errors = self.run_tool("info", program, status=1, env=self.environment)[1]
        self.assertIn("never run", errors)
        self.assertFalse((self.folder / "ran").exists())

    def test_a_grid_between_datums_is_not_fetched(self):
        for name, system in ("old.vrt", "EPSG:26712"), ("new.vrt", "EPSG:26912"):
            self.write(name, vrt("ramp.asc", system=system))
        self.run_tool("bake", "old.vrt", "new.vrt", "--metric", "-o", "a.terrain", env=self.environment)
        self.assertEqual(self.calls, [])
        subprocess.run(["gdaltransform", "-s_srs", "EPSG:26712", "-t_srs", "EPSG:26912"],
                       input=b"500000 4000000\n", env=self.environment, capture_output=True, check=False)
        self.assertNotEqual(self.calls, [])
