"""Pipes, terminals, signals and output files."""

import os
import pty
import resource
import select
import signal
import unittest

from tool import ToolTest


class Pipes(ToolTest):
    def test_each_line_is_answered_before_the_next_arrives(self):
        process = self.start("sample", *self.ramp, "--threads", 3, bufsize=0)
        for line, answer in ((b"x,y\n", b"x,y,height\n"), (b"1,1\n", b"1,1,11\n"),
                             (b"2,1\r\n", b"2,1,12\r\n")):
            process.stdin.write(line)
            self.assertEqual(process.stdout.readline(), answer)
        # Nor does a failure wait for more input.
        process.stdin.write(b"oops,1\n")
        self.assertEqual(process.wait(), 1)

    def test_any_number_of_threads_gives_the_same_bytes(self):
        table = "".join(f"{row % 2001 / 1000},{row % 7 / 3},{row}\n" for row in range(40000))
        outputs = {self.output_of("sample", *self.ramp, "--threads", threads, table=table)
                   for threads in (1, 5)}
        self.assertEqual(len(outputs), 1)
        self.assertEqual([line.rpartition(",")[0] for line in outputs.pop().splitlines()],
                         table.splitlines())

    def test_a_closed_pipe_ends_the_run_quietly(self):
        for command in (["sample"], ["info"], ["mesh", "-o", "-", "--format", "obj"]):
            reader, writer = os.pipe()
            os.close(reader)
            _, errors = self.run_tool(*command, *self.ramp, table="9,9\n", stdout=writer)
            os.close(writer)
            self.assertEqual(errors, "")

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_disk_is_an_error(self):
        for command in (["sample"], ["render", "--size", 16], ["mesh", "--format", "glb"]):
            self.assert_refused(1, "/dev/full: cannot write: No space", *command, *self.ramp,
                                "-o", "/dev/full", table="1,1\n")

    def test_long_work_shows_progress_on_a_terminal(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        process = self.start("sample", *self.ramp, "-o", "out.csv", stderr=terminal, bufsize=0)
        for _ in range(1000):
            process.stdin.write(b"1,1\n")
            if select.select([screen], [], [], 0.05)[0]:
                break
        process.communicate()
        self.assertRegex(os.read(screen, 1000), rb"^\rterrain \d+ rows")


class OutputFiles(ToolTest):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "out.csv"
        self.out.write_text("1,2\n")

    def assert_untouched(self):
        self.assertEqual(self.out.read_text(), "1,2\n")
        self.assertEqual(sorted(os.listdir(self.folder)), ["out.csv", "ramp.r32"])

    def test_a_failed_run_leaves_the_earlier_file(self):
        self.run_tool("sample", *self.ramp, "-o", "out.csv", table="1,1\n1,x\n", status=1)
        self.assert_untouched()
        self.run_tool("sample", *self.ramp, "-o", "out.csv", table="1,1\n" * 100, status=1,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)))
        self.assert_untouched()

    def test_a_terminated_run_leaves_the_earlier_file(self):
        process = self.start("sample", *self.ramp, "-o", "out.csv", bufsize=0)
        # More than a pipe holds, so the tool has begun to write when this returns.
        process.stdin.write(b"1,1\n" * 1_000_000)
        process.terminate()
        self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assert_untouched()

    def test_a_table_can_be_replaced_by_its_own_answers(self):
        self.out.chmod(0o640)
        self.run_tool("sample", *self.ramp, "out.csv", "-o", "out.csv")
        self.assertEqual(self.out.read_text(), "1,2,21\n")
        self.assertEqual(self.out.stat().st_mode & 0o777, 0o640)

    def test_a_table_is_not_appended_to_itself(self):
        with self.out.open("ab") as appended:
            self.run_tool("sample", *self.ramp, "out.csv", stdout=appended, status=2)
        self.assert_untouched()

    def test_no_output_replaces_an_input_under_any_name(self):
        (self.folder / "sub").mkdir()
        for name in "holes.pgm", "materials.pgm":
            (self.folder / name).write_text("P2 2 2 255 1 1 1 1\n")
        source = [*self.ramp, "--holes", "holes.pgm", "--materials", "materials.pgm"]
        commands = {"sample": "csv", "ground": "csv", "cast": "csv", "walk": "csv", "mesh": "obj",
                    "render": "png", "bake": "terrain"}
        for name in "ramp.r32", "holes.pgm", "materials.pgm":
            before = (self.folder / name).read_bytes()
            for command, ending in commands.items():
                for link in os.symlink, os.link:
                    alias = f"{command}-{link.__name__}-{name}.{ending}"
                    link(self.folder / name, self.folder / alias)
                    self.assert_refused(2, f"would replace the input {name}", command, *source,
                                        "-o", f"sub/../{alias}")
            for command in "info", "sample":
                with (self.folder / name).open("ab") as appended:
                    self.run_tool(command, *source, stdout=appended, status=2)
            self.assertEqual((self.folder / name).read_bytes(), before)

    def test_a_picture_or_profile_does_not_replace_its_table_nor_a_bake_its_world(self):
        table = self.out.rename(self.folder / "points")
        self.assert_refused(2, "would replace", "render", *self.ramp, "points", "-o", "points")
        self.assert_refused(2, "would replace", "profile", *self.ramp, "points", "-o", "points")
        with table.open("rb") as piped:
            self.run_tool("render", *self.ramp, "-", "-o", "points", stdin=piped, status=2)
        self.assertEqual(table.read_text(), "1,2\n")
        self.run_tool("bake", *self.ramp, "-o", "w.terrain")
        self.assert_refused(2, "would replace", "bake", "w.terrain", "-o", "./w.terrain")

    def test_a_symbolic_link_stays_and_its_target_is_written(self):
        (self.folder / "links").mkdir()
        for target in ("out.csv", "new.csv"):
            link = self.folder / "links" / target
            link.symlink_to(f"../{target}")
            self.run_tool("sample", *self.ramp, "-o", link, table="1,1\n")
            self.assertTrue(link.is_symlink())
            self.assertEqual((self.folder / target).read_text(), "1,1,11\n")

    def test_a_named_pipe_and_standard_output_are_written_in_place(self):
        os.mkfifo(self.folder / "fifo")
        with open(os.open(self.folder / "fifo", os.O_RDONLY | os.O_NONBLOCK), "rb") as fifo:
            self.run_tool("sample", *self.ramp, "-o", "fifo", table="1,1\n")
            self.assertEqual(fifo.read(), b"1,1,11\n")
        with self.out.open("ab") as appended:
            self.run_tool("sample", *self.ramp, "-o", "/dev/stdout", table="1,1\n", stdout=appended)
        self.assertEqual(self.out.read_text(), "1,2\n1,1,11\n")

    def test_an_output_that_cannot_be_made_is_named(self):
        for name in ("absent/out.csv", "."):
            self.assert_refused(1, f"{name}: cannot", "sample", *self.ramp, "-o", name)
