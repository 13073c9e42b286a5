"""Points in other systems, units and formats than the map's. GDAL's programs are the reference."""

import json
import math
import os
import random
import shutil
import socket
import struct
import subprocess
import unittest
import zipfile

from tool import ToolTest, numbers

# The middle of each map, as x, y, and its system.
SYSTEMS = {"utm": (500200, 4000200, "EPSG:32612"), "feet": (6500000, 1850000, "EPSG:2229"),
           "north_first": (5000000, 4000000, "EPSG:3035"), "other_datum": (400000, 300000, "EPSG:27700")}


def last_column(output):
    return [float(field) if field else None
            for field in (line.rpartition(",")[2] for line in output.splitlines()[1:])]


class WithoutGdal(ToolTest):
    """What any build does."""

    def setUp(self):
        super().setUp()
        # Rises by 120 m towards the east, and by 240 m towards the north.
        values = [c + 2 * r for r in reversed(range(121)) for c in range(121)]
        (self.folder / "N46E007.hgt").write_bytes(struct.pack(f">{len(values)}h", *values))
        self.spaced = ["N46E007.hgt", "--spacing", "640,925"]

    def test_gps_columns_find_their_place_whatever_the_options_do_to_the_map(self):
        for options in [], ["--up", "y"], self.spaced[1:], [*self.spaced[1:], "--up", "y"]:
            output = self.output_of("sample", "N46E007.hgt", *options, "--clamp",
                                    table="lat,lon\n46.25,7.5\n46.25,8.01\n")
            self.assert_close(last_column(output), [120, 180], 1e-3)

    def test_gps_points_without_names_are_not_taken_for_a_corner_of_the_map(self):
        for command in "sample", "ground", "profile":
            for row in "7.5,46.25,0\n", "46.25,7.5,0\n":
                self.assert_refused(1, "name the columns lon and lat", command, *self.spaced, table=row)
        for system, height in ("EPSG:4326", 120), ("map", 7.5 / 640 + 2 * 46.25 / 925):
            output = self.output_of("sample", *self.spaced, "--points-crs", system, table="7.5,46.25\n")
            self.assertAlmostEqual(numbers(output)[0][2], height, delta=1e-4)

    def test_swapped_coordinates_are_named_and_not_clamped(self):
        for table in "lon,lat\n46.25,7.5\n", "46.25,7.5\n":
            output, errors = self.run_tool("sample", "N46E007.hgt", "--clamp", table=table)
            self.assertTrue(output.endswith("7.5,\n"), output)
            self.assertIn("latitude and longitude seem to be swapped", errors)
        _, errors = self.run_tool("sample", "N46E007.hgt", table="lon,lat\n7.5,46.5\n36,-111\n")
        self.assertIn("1 with a latitude past 90", errors)

    def test_positions_come_back_in_degrees_and_heights_in_feet(self):
        for up, columns in ("z", [0, 1, 2, 6]), ("y", [0, 2, 1, 6]):
            output = self.output_of("ground", *self.spaced, "--up", up, "--mode", "vertical",
                                    "--new-only", table="lat,lon,Elevation (ft)\n46.25,7.5,1000\n")
            row = numbers(output.partition("\n")[2])[0]
            self.assertEqual([row[column] for column in columns[:2]], [7.5, 46.25])
            self.assert_close([row[column] for column in columns[2:]],
                              [120 / 0.3048, 1000 - 120 / 0.3048], 1e-3)

    def test_feet_are_not_taken_for_the_unit_of_a_map_that_states_none(self):
        self.assert_refused(1, "z is marked with a unit", "ground", *self.ramp, table="x,y,z_ft\n1,1,9\n")
        for header in "x,y,z_m", "x_ft,y_ft,z_ft":
            output = self.output_of("ground", *self.ramp, "--mode", "vertical", table=header + "\n1,1,9\n")
            self.assertEqual(last_column(output), [-2])

    def test_degrees_count_west_or_south_if_the_header_says_so(self):
        shutil.copy(self.folder / "N46E007.hgt", self.folder / "S47W008.hgt")
        for header in "Lat (S),Lon (W)", "Latitude [\xb0S],Longitude (deg West)", "lat (s),lon (positive west)":
            output = self.output_of("sample", "S47W008.hgt", table=header + "\n46.75,7.5\n46.75S,7.5W\n")
            self.assert_close(last_column(output), [120, 120], 1e-3)
        for header in "Lat (D M S),Lon (-W)", "Lat (N/S),Lon (E/W)", "GPS Latitude,GPS Longitude":
            output = self.output_of("sample", "S47W008.hgt", table=header + "\n-46.75,-7.5\n")
            self.assert_close(last_column(output), [120], 1e-3)
        self.assert_refused(1, "marked as west", "sample", "S47W008.hgt", table="lat,lon (W)\n-46.75,-7.5\n")

    def test_longitudes_wrap_on_a_map_that_has_been_given_metres(self):
        for options in self.spaced, [*self.spaced, "--up", "y"]:
            output = self.output_of("sample", *options, table="lat,lon\n46.25,367.5\n46.25,-352.5\n")
            self.assert_close(last_column(output), [120, 120], 1e-3)

    def test_precision_leaves_degrees_as_fine_as_lengths(self):
        table = "lon,lat,z\n7.5123456789,46.25,0\n"
        for command in ["profile", "N46E007.hgt"], ["ground", *self.spaced, "--mode", "vertical", "--new-only"]:
            self.assertIn("7.5123457,46.2500000,121.48,", self.output_of(*command, "--precision", 2, table=table))

    def test_a_profile_has_the_unit_of_its_heights_throughout(self):
        for options in ["N46E007.hgt"], self.spaced:
            metres, feet = (
                numbers(self.output_of("profile", *options, "--step", step, "--precision", 3,
                                       table=f"lon,lat,{name}\n7.5,46.25,0\n7.5,46.26,0\n").partition("\n")[2])
                for name, step in (("ele_m", 304.8), ("ele_ft", 1000)))
            self.assertEqual([row[0] for row in feet[:-1]], [0, 1000, 2000, 3000])
            for column in 0, 3, 4, 5:
                self.assert_close([row[column] * 0.3048 for row in feet], [row[column] for row in metres], 0.002)

    def test_sample_says_when_its_heights_are_in_another_unit_than_the_tables(self):
        for name, is_other in ("Elevation (ft)", True), ("ele_m", False), ("depth_ft", False):
            output, errors = self.run_tool("sample", "N46E007.hgt", table=f"lon,lat,{name}\n7.5,46.25,0\n")
            self.assert_close(last_column(output), [120], 1e-3)
            self.assertEqual("in the map's unit" in errors, is_other)

    def test_a_walk_starts_at_a_gps_point_only_if_that_is_said(self):
        for up, columns in ("z", slice(0, 2)), ("y", slice(0, 3, 2)):
            walk = ["walk", *self.spaced, "--up", up, "--new-only", "--start", "7.5,46.25"]
            self.assert_refused(1, "--start-crs", *walk, table="0,0,0\n")
            output = self.output_of(*walk, "--start-crs", "EPSG:4326", table="0,0,0\n")
            self.assert_close([abs(float(field)) for field in output.split(",")[columns]], [60 * 640, 30 * 925], 0.01)
        output = self.output_of("walk", *self.spaced, "--start", "7.5,46.25", "--start-crs", "map", table="0,0,0\n")
        self.assertAlmostEqual(float(output.split(",")[3]), 7.5, delta=0.01)

    def test_a_route_comes_back_in_the_system_of_its_ends(self):
        route = ["route", *self.spaced, "--from", "7.5,46.25", "--to", "7.501,46.251"]
        self.assert_refused(1, "--points-crs", *route)
        for up, columns in ("z", slice(0, 2)), ("y", slice(0, 3, 2)):
            rows = self.output_of(*route, "--points-crs", "EPSG:4326", "--up", up).splitlines()[1:]
            self.assertEqual([row.split(",")[columns] for row in rows], [["7.5", "46.25"], ["7.501", "46.251"]])

    def test_a_route_in_degrees_is_not_read_back_as_one_in_metres(self):
        system = ["--points-crs", "EPSG:4326"]
        route = self.output_of("route", *self.spaced, *system, "--from", "7.5,46.25", "--to", "7.501,46.251")
        self.assertEqual(route.partition("\n")[0], "x,y,z")
        self.assert_refused(1, "--points-crs", "profile", *self.spaced, table=route)
        first = self.output_of("profile", *self.spaced, *system, table=route).splitlines()[1]
        self.assert_close([float(field) for field in first.split(",")[:3]], [0, 7.5, 46.25], 1e-6)

    def test_an_end_off_the_map_is_told_its_span_in_degrees_and_that_they_are_swapped(self):
        route = ["route", *self.spaced, "--points-crs", "EPSG:4326", "--from", "7.5,46.25", "--to", "46.251,7.501"]
        for words in "longitude 7.0000 to 8.0000", "latitude and longitude seem to be swapped":
            self.assert_refused(1, words, *route)

    def test_a_table_is_not_written_under_the_name_of_another_format(self):
        for command, name in ("sample", "out.geojson"), ("profile", "out.GPX"), ("ground", "out.xlsx"):
            self.assert_refused(2, "name the output .csv", command, *self.ramp, "-o", name, table="1,1,1\n")
            self.assertFalse((self.folder / name).exists())

    def test_a_baked_map_in_degrees_is_sent_back_to_its_original(self):
        self.run_tool("bake", "N46E007.hgt", "-o", "w.terrain")
        self.assert_refused(1, "bake the original map", "ground", "w.terrain")
        self.assert_refused(2, "bake the original map", "ground", "w.terrain", "--metric")

    def test_a_mask_may_be_one_pixel_high_or_wide(self):
        for columns, rows, table in (2, 1, "0.5,0.5\n1.5,0.5\n"), (1, 2, "0.5,0.5\n0.5,1.5\n"):
            strip = self.raw_map("strip", columns + 1, rows + 1, lambda c, r: 0)
            (self.folder / "mask.pgm").write_text(f"P2 {columns} {rows} 255 0 7\n")
            for option, field, expected in ("--holes", "status", "hole\nok\n"), ("--materials", "material", "0\n7\n"):
                self.assertEqual(self.output_of("sample", *strip, option, "mask.pgm", "--fields", field,
                                                "--new-only", table=table), expected)
            self.assert_refused(1, f"the mask is {columns}x{rows}", "info", *self.ramp, "--holes", "mask.pgm")
            self.assert_refused(1, "at least 2x2", "info", "mask.pgm")


@unittest.skipUnless(os.environ.get("TERRAIN_HAS_GDAL", "ON") == "ON" and shutil.which("gdaltransform"),
                     "needs a build with GDAL, and GDAL's programs")
class WithGdal(ToolTest):
    def gdal(self, *arguments, points=()):
        done = subprocess.run(list(map(str, arguments)), cwd=self.folder, check=True, text=True,
                              input="".join(f"{x!r} {y!r}\n" for x, y in points), capture_output=True)
        return [[float(word) for word in line.split()] for line in done.stdout.splitlines()]

    def geotiff(self, name="utm"):
        """40 x 40 pixels of 10 units. The height is 1000 + east / 10 + 4 north, from the middle."""
        x, y, system = SYSTEMS[name]
        rows = [[1000 + (c - 19.5) + 40 * (r - 19.5) for c in range(40)] for r in reversed(range(40))]
        self.gdal("gdal_translate", "-q", "-a_srs", system,
                  self.ascii_grid("grid.asc", rows, (x - 200, y - 200)), f"{name}.tif")
        return f"{name}.tif"

    def gps(self, offsets, name="utm", to="EPSG:4326"):
        x, y, system = SYSTEMS[name]
        return self.gdal("gdaltransform", "-s_srs", system, "-t_srs", to, "-output_xy",
                         points=[(x + east, y + north) for east, north in offsets])

    def test_gps_columns_give_the_pixels_of_gdallocationinfo(self):
        rng = random.Random(1)
        for name in SYSTEMS:
            tiff = self.geotiff(name)
            points = self.gps([(rng.uniform(-199, 199), rng.uniform(-199, 199)) for _ in range(50)], name)
            expected = [row[0] for row in self.gdal("gdallocationinfo", "-wgs84", "-valonly", tiff, points=points)]
            table = "decimalLatitude,decimalLongitude\n" + "".join(f"{y},{x}\n" for x, y in points)
            output = self.output_of("sample", tiff, "--method", "nearest", table=table)
            self.assertEqual(last_column(output), expected, name)

    def test_a_streamed_map_gives_the_same_answers(self):
        self.gdal("gdal_translate", "-q", "-outsize", 700, 700, "-co", "TILED=YES", self.geotiff(), "fine.tif")
        rng = random.Random(1)
        points = self.gps([(rng.uniform(-220, 220), rng.uniform(-220, 220)) for _ in range(300)])
        table = "lon,lat,ele_ft\n" + "".join(f"{x},{y},0\n" for x, y in points)
        ground = ["ground", "fine.tif", "--mode", "vertical", "--output-format", "f64"]
        self.assertEqual(self.run_tool(*ground, "--memory", "1M", table=table),
                         self.run_tool(*ground, table=table))

    def test_positions_come_back_in_the_system_that_they_came_in(self):
        tiff = self.geotiff()
        for system, tolerance in ("EPSG:4326", 1e-9), ("EPSG:32613", 1e-4):
            (x, y), end = self.gps([(10, 20), (110, 20)], to=system)
            options = [tiff, "--points-crs", system, "--new-only"]
            row = numbers(self.output_of("ground", *options, "--mode", "vertical", table=f"{x},{y},0\n"))[0]
            self.assert_close(row[:2], [x, y], tolerance)
            self.assertAlmostEqual(row[2], 1081, delta=1e-3)
            step = (100, 0) if system == "EPSG:4326" else (end[0] - x, end[1] - y)
            row = numbers(self.output_of("cast", *options, table=f"{x},{y},1086,{step[0]},{step[1]},0\n"))[0]
            self.assert_close(row[1:3], self.gps([(60, 20)], to=system)[0], 100 * tolerance)

    def test_gps_points_never_get_the_corner_of_a_projected_map(self):
        tiff = self.geotiff()
        (x, y), = self.gps([(0, 0)])
        for command in ["sample", tiff, "--clamp"], ["ground", tiff]:
            for table, cause in ((f"x,y,z\n{x},{y},0\n", "name the columns lon,lat"),
                                 (f"x,y,z\n{y},{x},0\n", "name the columns lat,lon"),
                                 (f"lon,lat,z\n{y},{x},0\n", "swapped"),
                                 ("lon,lat,z\n-100,40,0\n", "1 outside the map")):
                output, errors = self.run_tool(*command, table=table)
                self.assertEqual(last_column(output), [None])
                self.assertIn(cause, errors)
        self.assert_refused(1, "--crs", "sample", "grid.asc", table=f"lon,lat\n{x},{y}\n")
        self.assert_refused(1, "--points-crs", "sample", tiff, table="Easting (ft),Northing (ft)\n1,2\n")

    def test_no_point_far_from_a_real_map_gets_its_corner(self):
        utm, feet = self.geotiff(), self.geotiff("feet")
        for command in ["sample", "--clamp"], ["ground"]:
            for options, row, cause in (([utm], "4000200,500200,0", "swapped"),
                                        ([utm], "1,4000200,500200", "outside"),
                                        ([feet, "--metric"], "6500000,1850000,0", "--points-crs")):
                output, errors = self.run_tool(*command, *options, table=f"x,y,z\n{row}\n")
                self.assertEqual(last_column(output), [None])
                self.assertIn(cause, errors)
            output = self.output_of(*command, utm, "--points-crs", "map", table="x,y,z\n4000200,500200,0\n")
            self.assertNotEqual(last_column(output), [None])
        (x, y), = self.gps([(0, 0)])
        self.assertIn(f"its middle is {x:.8g},{y:.8g}", self.run_tool("sample", utm, table="lon,lat\n-100,40\n")[1])

    def test_heights_are_in_the_unit_of_the_points_vertical_system(self):
        ground = ["ground", self.geotiff("feet"), "--metric", "--mode", "vertical", "--points-crs"]
        for system, name, distance in (("EPSG:2229+6360", "z", 500), ("EPSG:2229", "z_ftUS", 500),
                                       ("EPSG:2229+5703", "z", 1500 - 1000 * 1200 / 3937)):
            output = self.output_of(*ground, system, table=f"x,y,{name}\n6500000,1850000,1500\n")
            self.assert_close(last_column(output), [distance], 1e-3)
        self.assert_refused(1, "z may be in", *ground, "EPSG:2229", table="6500000,1850000,1500\n")
        self.assert_refused(2, "--points-crs: ", *ground, "2229")

    def test_a_jump_on_a_map_in_feet_is_as_high_as_on_one_in_metres(self):
        self.ascii_grid("level.asc", [[0] * 4] * 4, SYSTEMS["feet"][:2])
        rises = []
        for options in [], ["--metric"]:
            output = self.output_of("walk", "level.asc", "--crs", "EPSG:2229", *options, table="0,0,1\n" + "0,0,0\n" * 60)
            rises.append(max(float(row.split(",")[5]) for row in output.splitlines()))
        self.assert_close([rises[0] * 1200 / 3937, rises[1]], [16 / 2 / 9.81] * 2, 0.01)

    def test_longitudes_and_latitudes_are_those_of_the_maps_planet(self):
        self.geotiff()
        moon = "+proj=longlat +R=1737400"
        polar = "+proj=stere +lat_0=-90 +R=1737400"
        (x, y), = self.gdal("gdaltransform", "-s_srs", polar, "-t_srs", moon, "-output_xy", points=[(210, 220)])
        for system, corners, point in ((polar, (0, 400, 400, 0), (x, y)),
                                       (moon, (0, 0.4, 0.4, 0), (0.21, 0.22)),
                                       (moon, (350, 80.4, 350.4, 80), (-9.79, 80.22))):
            self.gdal("gdal_translate", "-q", "-a_srs", system, "-a_ullr", *corners, "grid.asc", "m.tif")
            for options in [], ["--metric"]:
                output = self.output_of("sample", "m.tif", *options, table="lon,lat\n{},{}\n".format(*point))
                self.assert_close(last_column(output), [1081], 0.05)

    def test_a_mask_of_one_row_may_be_in_any_format(self):
        strip = self.raw_map("strip", 3, 2, lambda c, r: 0)
        (self.folder / "row.pgm").write_bytes(b"P5 2 1 255\n\0\7")
        for name in "m.png", "m.bmp", "m.tif", "m.asc", "m.img":
            self.gdal("gdal_translate", "-q", "-a_srs", "EPSG:3857", "-a_ullr", 0, 1, 2, 0, "row.pgm", name)
            self.assertEqual(self.output_of("sample", *strip, "--holes", name, "--fields", "status", "--new-only",
                                            table="0.5,0.5\n1.5,0.5\n"), "hole\nok\n", name)
            self.assert_refused(1, "at least 2x2", "info", name)

    def test_a_profile_measures_the_ground_and_not_the_map(self):
        self.geotiff()
        # 100 units of Web Mercator at 60 degrees north, and a degree of the Moon's equator.
        for system, corners, route, metres in (
                ("EPSG:3857", (0, 8399938, 400, 8399538), "x,y\n100,8399738\n200,8399738\n",
                 50 / math.sqrt(1 - 0.00669438 * 0.75)),
                ("+proj=longlat +R=1737400", (0, 1, 2, -1), "lon,lat\n0.5,0\n1.5,0\n", math.radians(1737400))):
            self.gdal("gdal_translate", "-q", "-a_srs", system, "-a_ullr", *corners, "grid.asc", "m.tif")
            last = self.output_of("profile", "m.tif", table=route).splitlines()[-1]
            self.assertAlmostEqual(numbers(last)[0][0], metres, delta=0.002)
        _, errors = self.run_tool("profile", "utm.tif", table="lon,lat\n36.146,-110.998\n")
        self.assertIn("swapped", errors)

    def point_files(self):
        """A lone point, then two lines, each in every format."""
        lone, *vertices = self.gps([(0, 0), (-100, 10), (100, 10), (0, -50), (0, 50)])
        lines = vertices[:2], vertices[2:]
        segments = "".join("<trkseg>" + "".join(
            f'<trkpt lat="{y}" lon="{x}"><ele>1500</ele></trkpt>' for x, y in line) + "</trkseg>" for line in lines)
        strings = "".join("<LineString><altitudeMode>absolute</altitudeMode><coordinates>" + " ".join(
            f"{x},{y},1500" for x, y in line) + "</coordinates></LineString>" for line in lines)
        files = {
            "p.gpx": f"""<?xml version="1.0"?><gpx version="1.1" creator="test">
                <wpt lat="{lone[1]}" lon="{lone[0]}"><name>=Hut, "upper"</name></wpt><trk>{segments}</trk></gpx>""",
            "p.kml": f"""<kml xmlns="http://www.opengis.net/kml/2.2"><Document>
                <Placemark><name>=Hut, "upper"</name><Point><coordinates>{lone[0]},{lone[1]},0</coordinates></Point></Placemark>
                <Placemark><MultiGeometry>{strings}</MultiGeometry></Placemark></Document></kml>""",
            "p.geojson": json.dumps({"type": "FeatureCollection", "features": [
                {"type": "Feature", "properties": {"name": '=Hut, "upper"', "lat": 0, "x": 0, "y": 0},
                 "geometry": {"type": "Point", "coordinates": lone}},
                {"type": "Feature", "properties": {}, "geometry": {"type": "MultiLineString", "coordinates": [
                    [[*vertex, 1500] for vertex in line] for line in lines]}}]})}
        for name, text in files.items():
            (self.folder / name).write_text(text)
        with zipfile.ZipFile(self.folder / "p.kmz", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("doc.kml", files["p.kml"])
        return [*files, "p.kmz"]

    def test_every_format_gives_the_same_points_route_and_picture(self):
        tiff = self.geotiff()
        pictures = set()
        for name in self.point_files():
            with self.subTest(name):
                output = self.output_of("sample", tiff, table=(self.folder / name).read_bytes().decode("latin-1"))
                self.assertRegex(output, r"""^lon,lat,ele_m,[nN]ame.*\n[-.\d]+,[.\d]+,,"'=Hut, ""upper"\"",""")
                self.assert_close(last_column(output), [1000, 1030, 1050, 800, 1200], 1e-3)
                rows = numbers(self.output_of("profile", tiff, name, "--step", 150).partition("\n")[2])
                self.assert_close([value for row in rows for value in (row[0], row[4], row[5])],
                                  [0, 0, 470, 150, 15, 455, 200, 20, 450, 200, 20, 700, 300, 420, 300], 1e-3)
                pictures.add(self.output_of("render", tiff, name, "--size", 64, "-o", "-"))
                self.assert_refused(2, "would replace", "sample", tiff, name, "-o", name)
        by_hand = "x,y\n500200,4000200\n500100,4000210\n500300,4000210\n500200,4000150\n500200,4000250\n"
        self.assertEqual(len(pictures), 1)
        self.assertNotIn(self.output_of("render", tiff, "-", "--size", 64, "-o", "-", table=by_hand), pictures)

    def test_a_file_that_is_cut_short_is_refused(self):
        for name in self.point_files():
            path = self.folder / name
            path.write_bytes(path.read_bytes()[:-40])
            self.assert_refused(1, f"{name}: it ", "sample", *self.ramp, name)

    def test_a_decimal_comma_in_gpx_is_refused(self):
        self.assert_refused(1, "decimal point", "sample", *self.ramp,
                            table='<gpx version="1.1"><wpt lat="1,5" lon="1"/></gpx>')

    def test_a_geojson_may_name_its_system(self):
        (x, y), = self.gps([(10, 0)], to="EPSG:3857")
        table = json.dumps({"type": "Point", "coordinates": [x, y],
                            "crs": {"type": "name", "properties": {"name": "EPSG:3857"}}})
        self.assert_close(last_column(self.output_of("sample", self.geotiff(), table=table)), [1001], 1e-3)

    def test_nothing_that_a_file_links_to_is_fetched(self):
        with socket.create_server(("127.0.0.1", 0)) as mock:
            mock.setblocking(False)
            url = f"http://127.0.0.1:{mock.getsockname()[1]}/linked"
            for table in (json.dumps({"type": "Point", "coordinates": [1, 1],
                                      "crs": {"type": "link", "properties": {"href": url}}}),
                          f"""<kml><Document><NetworkLink><Link><href>{url}</href></Link></NetworkLink>
                          <Placemark><styleUrl>{url}#a</styleUrl><Point><coordinates>1,1</coordinates></Point>
                          </Placemark></Document></kml>"""):
                process = self.start("sample", *self.ramp, env={
                    **os.environ, "LIBKML_EXTERNAL_STYLE": "yes", "LIBKML_RESOLVE_STYLE": "yes"})
                process.communicate(table.encode(), timeout=30)
                self.assertIn(process.returncode, (0, 1))
            self.assertRaises(BlockingIOError, mock.accept)

    def test_no_output_replaces_a_sidecar_or_a_source(self):
        tiff = self.geotiff()
        self.gdal("gdal_translate", "-q", "-of", "AAIGrid", tiff, "a.asc")
        self.gdal("gdal_translate", "-q", "-of", "VRT", tiff, "v.vrt")
        self.gdal("gdalbuildvrt", "-q", "outer.vrt", "v.vrt")
        self.gdal("gdalbuildvrt", "-q", "a.vrt", "a.asc")
        (self.folder / "tiles").mkdir()
        shutil.copy(self.folder / tiff, self.folder / "tiles")
        for number, (source, name) in enumerate((
                (["a.asc"], "a.prj"), (["outer.vrt"], tiff), (["tiles"], f"tiles/{tiff}"),
                ([tiff, "--holes", "a.asc"], "a.prj"), (["a.vrt"], "a.prj"),
                ([tiff, "--holes", "a.vrt"], "a.asc"))):
            (self.folder / f"{number}.terrain").symlink_to(name)
            self.assert_refused(2, "would replace", "sample", *source, "-o", name)
            self.assert_refused(2, "would replace", "bake", *source, "-o", f"{number}.terrain")
