"""Names that no code page of Windows can spell. scripts/check-windows runs these under Wine too."""

from tool import ToolTest, numbers

FOLDER = "Höhen карта"


class FileNames(ToolTest):
    def setUp(self):
        super().setUp()
        (self.folder / FOLDER).mkdir()
        self.map = self.raw_map(f"{FOLDER}/地形 🗻", 3, 3, lambda c, r: c + 10 * r)
        self.points = f"{FOLDER}/点.csv"
        (self.folder / self.points).write_text("1,1\n0.5,2\n")

    def test_maps_tables_and_outputs_have_names_in_any_script(self):
        baked, output = f"{FOLDER}/世界.terrain", f"{FOLDER}/высоты.表"
        self.run_tool("bake", *self.map, "-o", baked)
        self.run_tool("sample", baked, self.points, "-o", output)
        self.assertEqual(numbers((self.folder / output).read_text()), [[1, 1, 11], [0.5, 2, 20.5]])

    def test_a_table_is_replaced_by_its_answers(self):
        self.run_tool("sample", *self.map, self.points, "-o", self.points)
        self.assertEqual((self.folder / self.points).read_bytes(), b"1,1,11\n0.5,2,20.5\n")

    def test_a_map_is_not_replaced(self):
        self.assert_refused(2, "would replace", "sample", *self.map, self.points, "-o", self.map[0])

    def test_a_message_spells_the_name_in_utf_8(self):
        self.assert_refused(1, "无.png".encode().decode("latin-1"), "info", "无.png")
