"""Holds what the course says, in its comments, introductions and tasks, against calculations in NumPy.

Run it as `/usr/bin/python3 tests/gallery/course_claims.py`, with kiln-cli on the PATH.
"""
import json
import os
import re
import shutil
import subprocess
import tempfile
import tomllib
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

COURSE = Path(__file__).resolve().parents[2] / "kernels/course"
LESSONS = {lesson["preset"]: lesson for lesson in tomllib.loads((COURSE / "course.toml").read_text())["lessons"]}
LUMA = np.array([0.299, 0.587, 0.114])
WARP, BANKS, FLOATS_IN_A_SECTOR = 32, 32, 8

needs_oclgrind = unittest.skipIf("KILN_TEST_WITHOUT_OCLGRIND" in os.environ, "only Oclgrind finds races")


def noise(*shape):
    return np.random.default_rng(1).random(shape, dtype=np.float32)


def turns(indices):
    """How often the busiest bank is asked, when a warp uses these floats of local memory."""
    return np.bincount(np.unique(indices) % BANKS).max()


def coalescing(indices):
    """The share of the sectors touched that is wanted, when a warp uses these floats of global memory."""
    return len(np.unique(indices)) / (FLOATS_IN_A_SECTOR * len(np.unique(indices // FLOATS_IN_A_SECTOR)))


class Lesson(unittest.TestCase):
    """Gives each test a copy of the lesson `name`, which it may edit."""

    name = ""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.preset = Path(shutil.copy(COURSE / f"{self.name}.kiln", self.folder))
        self.source = Path(shutil.copy(COURSE / f"{self.name}.cl", self.folder))

    def edit(self, old, new):
        code = self.source.read_text()
        self.assertEqual(code.count(old), 1, old)
        self.source.write_text(code.replace(old, new))

    def solve(self, exercise):
        for old, new in LESSONS[self.preset.name]["exercises"][exercise]["solution"]:
            self.edit(old, new)

    def execute(self, *command, status=0):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def kiln(self, command, flags, status=0, **inputs):
        for name, values in inputs.items():
            np.save(self.folder / f"{name}.npy", values)
            flags += f" -i {name}={name}.npy"
        return self.execute("kiln-cli", command, self.preset, "--device", "pocl", *flags.split(), status=status)

    def render(self, flags="", **inputs):
        self.kiln("render", f"-o result.npy {flags}", **inputs)
        return np.load(self.folder / "result.npy")

    def faults(self, flags):
        """The kinds of fault that Check finds, each with its line."""
        findings = json.loads(self.kiln("debug", f"--json {flags}", status=5).stdout)["findings"]
        return {(finding["kind"], finding["line"]) for finding in findings}

    def assert_races(self, flags):
        self.assertIn("race", {kind for kind, _ in self.faults(flags)})

    def line(self, text, kernel=""):
        """The number of the first line that holds `text`, in or after `kernel`."""
        code = self.source.read_text()
        return code.count("\n", 0, code.index(text, code.index(f"kernel void {kernel}"))) + 1

    def profile(self, flags):
        return {line["line"]: line for line in json.loads(self.kiln("profile", f"--json {flags}").stdout)["lines"]}


class Gradient(Lesson):
    name = "01-gradient"

    def test_an_argument_named_time_gets_the_clock(self):
        self.solve(1)
        picture = self.render("--size 8x16 --time 2 --set sky=0 --set horizon=1 --set glow=0 --set sun=9,9")
        assert_allclose(picture[:, 0, 0], (np.arange(16) / 16 + 0.1 * np.cos(2)) ** 2, atol=1e-5)


class Buffers(Lesson):
    name = "02-buffers"
    plain = "--set shadows=0 --set highlights=1"

    def setUp(self):
        super().setUp()
        # Black and white come through the duotone as they are.
        self.photo = np.full((60, 16, 4), 255, np.uint8)
        self.photo[noise(60, 16) < 0.5, :3] = 0
        self.y, x = np.mgrid[:60, :16]
        self.column = x + np.where(self.y < 30, 5, -5)

    def take_out_the_clamp(self):
        self.edit("= clamp(x", "= (x")
        self.edit(", 0, width - 1)", ")")

    def test_the_clamp_repeats_the_end_of_each_row(self):
        assert_array_equal(self.render(self.plain, src=self.photo), self.photo[self.y, self.column.clip(0, 15)])

    def test_without_the_clamp_rows_run_into_each_other(self):
        self.take_out_the_clamp()
        elements = self.photo.reshape(-1, 4)
        assert_array_equal(self.render(self.plain, src=self.photo), elements[16 * self.y + self.column])

    def test_without_the_clamp_a_slide_below_zero_leaves_the_buffer_in_two_rows(self):
        self.take_out_the_clamp()
        findings = json.loads(self.kiln("debug", "--json --on-device --set slide=-5", status=5).stdout)["findings"]
        self.assertEqual({(f["kind"], f["line"]) for f in findings}, {("out-of-bounds", self.line("= src["))})
        self.assertEqual(sum(f["count"] for f in findings), 2 * 5)


class Images(Lesson):
    name = "03-images"

    def test_a_nearest_filter_shows_whole_pixels_and_a_linear_one_blends_them(self):
        photo = noise(16, 16, 4)
        for kind, whole in ("nearest", True), ("linear", False):
            picture = self.render(f"--size 32x32 --set zoom=10 --set sampler.filter={kind}", src=photo)
            self.assertEqual(np.isin(picture, photo).all(), whole)

    def test_the_address_mode_mirrors_or_repeats_the_photograph_beyond_its_edge(self):
        self.solve(0)
        photo = noise(8, 8, 4)
        for address, padding in ("mirror", "symmetric"), ("repeat", "wrap"):
            picture = self.render(f"--size 32x32 --set zoom=0.25 --set sampler.address={address}", src=photo)
            assert_allclose(picture, np.pad(photo, ((12, 12), (12, 12), (0, 0)), padding), atol=0.004)


class WorkGroups(Lesson):
    name = "04-work-groups"

    def test_tiles_follow_the_local_size_and_may_overhang_the_picture(self):
        y, x = np.mgrid[:21, :70]
        for across, down in (8, 8), (32, 8):
            picture = self.render(f"--size 70x21 --local {across}x{down} --set cool=1 --set warm=1 --strict")
            assert_array_equal(picture[..., 0] < 0.5, (x % across == 0) | (y % down == 0))


class LocalMemory(Lesson):
    name = "05-local-memory"

    def test_each_block_shows_its_own_patch_upside_down(self):
        photo = noise(32, 48, 4)
        turned = photo.reshape(2, 16, 3, 16, 4)[:, ::-1, :, ::-1].reshape(photo.shape)
        # The glint leaves the fourth channel alone.
        assert_allclose(self.render(src=photo)[..., 3], turned[..., 3], atol=1e-6)


class Barriers(Lesson):
    name = "06-barriers"

    def delete_the_barrier_in_the_loop(self):
        self.edit("    }\n    barrier(CLK_LOCAL_MEM_FENCE);\n", "    }\n")

    def test_no_rounds_leave_a_strip_alone_and_64_sort_it(self):
        photo = noise(64, 4, 4)
        assert_array_equal(self.render("--set rounds=0", src=photo), photo)
        brightness = self.render("--set rounds=64", src=photo)[..., :3] @ LUMA
        assert_array_equal(brightness, np.sort(photo[..., :3] @ LUMA, axis=0)[::-1])

    def test_without_the_barrier_pocl_hardly_sorts_or_happens_to_keep_step(self):
        self.delete_the_barrier_in_the_loop()
        photo = noise(64, 1, 4)
        strip = list(photo[:, 0, :3] @ LUMA)
        for rank in range(63):
            strip[rank:rank + 2] = sorted(strip[rank:rank + 2], reverse=True)
        found = self.render("--set rounds=64", src=photo)[:, 0, :3] @ LUMA
        self.assertTrue(np.allclose(found, strip) or np.allclose(found, sorted(strip, reverse=True)))
        self.assertGreater((np.diff(strip) > 0).sum(), 20)

    @needs_oclgrind
    def test_deleting_the_barrier_is_a_race(self):
        self.delete_the_barrier_in_the_loop()
        self.assert_races("--size 2x64")


class Atomics(Lesson):
    name = "07-atomics"

    def test_no_count_is_lost_or_carried_into_the_next_frame(self):
        photo = (noise(200, 300, 4) ** 4 * 256).astype(np.uint8)
        counts = [np.bincount(photo[..., channel].ravel(), minlength=256) for channel in range(3)]
        assert_array_equal(self.render("--show bins --frames 2", photo=photo), np.concatenate(counts))

    @needs_oclgrind
    def test_a_plain_increment_is_a_race(self):
        self.edit("atomic_inc(&bins[pixel.x])", "bins[pixel.x]++")
        self.assertIn(("race", self.line("bins[pixel.x]++")), self.faults("--size 32x32"))


class Reduction(Lesson):
    name = "08-reduction"

    def test_the_background_is_the_mean_of_the_photograph_even_with_tiles_at_the_edge(self):
        photo = noise(37, 53, 4)
        assert_allclose(self.render("--set dots=0", photo=photo)[..., :3] - photo.mean((0, 1))[:3], 0, atol=1e-5)

    def test_each_dot_is_the_mean_of_its_tile(self):
        photo = noise(32, 48, 4)
        means = photo.reshape(2, 16, 3, 16, 4).mean((1, 3)).repeat(16, 0).repeat(16, 1)
        assert_allclose(self.render("--set dots=0.75", photo=photo)[..., :3], means[..., :3], atol=1e-5)


class Matrices(Lesson):
    name = "09-matrices"

    def test_both_kernels_multiply_matrices_that_the_tiles_overhang(self):
        a, b = noise(21, 21), noise(21, 37)
        for product in "naive_product", "product":
            assert_allclose(self.render(f"--size 37x21 --show {product}", a=a, b=b), a @ b, rtol=1e-5)

    def test_tiles_read_global_memory_16_times_less_often(self):
        lines = self.profile("--size 32x32")
        self.assertEqual(lines[self.line("sum += a[")]["visits"], 32 ** 3)
        for fetch in "of_a[ly][lx] =", "of_b[ly][lx] =":
            self.assertEqual(lines[self.line(fetch)]["visits"], 32 ** 3 / 16)

    @needs_oclgrind
    def test_fetching_the_next_tiles_without_waiting_is_a_race(self):
        self.edit("in use.\n    barrier(CLK_LOCAL_MEM_FENCE);\n", "in use.\n")
        self.assert_races("--size 16x32")


class Coalescing(Lesson):
    name = "10-coalescing"
    warp = np.arange(WARP)

    def test_all_three_kernels_transpose_a_matrix_that_the_tiles_overhang(self):
        matrix = noise(45, 70)
        for kernel in "naive", "tiled", "padded":
            assert_array_equal(self.render(f"-k {kernel} --size 70x45", src=matrix), matrix.T, kernel)

    def test_naive_wants_all_that_it_reads_and_an_eighth_of_what_it_writes(self):
        lines = self.profile("--size 64x64")
        self.assertEqual(lines[self.line("= src[")]["coalescing"], coalescing(self.warp))
        self.assertEqual(lines[self.line("dst[")]["coalescing"], coalescing(64 * self.warp))
        self.assertEqual(coalescing(64 * self.warp), 1 / 8)

    def test_a_quarter_turn_writes_no_better(self):
        self.solve(0)
        self.assertEqual(self.profile("--size 64x64")[self.line("dst[")]["coalescing"], 1 / 8)

    def test_a_tile_coalesces_both_sides_and_padding_removes_its_bank_conflicts(self):
        for kernel, row, claimed in ("tiled", 32, 32), ("padded", 33, 1):
            lines = self.profile(f"-k {kernel} --size 64x64")
            fetch, store = lines[self.line("= src[", kernel)], lines[self.line("dst[", kernel)]
            self.assertEqual((fetch["coalescing"], store["coalescing"], fetch["bank_conflicts"]), (1, 1, 1))
            self.assertEqual(store["bank_conflicts"], turns(row * self.warp))
            self.assertEqual(store["bank_conflicts"], claimed)


class Divergence(Lesson):
    name = "11-divergence"
    me = np.arange(256)
    steps = 2 ** np.arange(8)

    def addition(self, kernel, text="+= part["):
        return self.profile(f"-k {kernel} --set list.count=512")[self.line(text, kernel)]

    def active(self, works):
        """The mean share of a warp that works, among the warps in which anyone does."""
        shares = np.concatenate([works(step).reshape(-1, WARP).mean(1) for step in self.steps])
        return shares[shares > 0].mean()

    def test_all_three_kernels_sum_each_group_of_256(self):
        values = noise(1000)
        for kernel in "interleaved", "strided", "sequential":
            sums = self.render(f"-k {kernel} --set list.count=1000", list=values)
            assert_allclose(sums, np.add.reduceat(values, range(0, 1000, 256)), rtol=1e-5, err_msg=kernel)

    def test_interleaved_keeps_a_sixth_of_a_warp_busy(self):
        line = self.addition("interleaved")
        self.assertEqual(line["visits"], 2 * 255)
        self.assertAlmostEqual(line["active"], self.active(lambda step: self.me % (2 * step) == 0), 3)
        self.assertAlmostEqual(line["active"], 1 / 6, delta=0.01)

    def test_strided_keeps_two_thirds_busy_and_has_bank_conflicts(self):
        line = self.addition("strided")
        self.assertEqual(line["visits"], 2 * 255)
        self.assertAlmostEqual(line["active"], self.active(lambda step: 2 * step * self.me < 256), 3)
        self.assertAlmostEqual(line["active"], 2 / 3, delta=0.01)
        indices = [np.arange(0, 256, 2 * step) for step in self.steps]
        warps = [each[first:first + WARP] for each in indices for first in range(0, len(each), WARP)]
        self.assertAlmostEqual(line["bank_conflicts"], np.mean([turns(warp) for warp in warps]), 2)

    def test_sequential_is_as_busy_and_has_no_bank_conflicts(self):
        line = self.addition("sequential")
        self.assertEqual((line["visits"], line["bank_conflicts"]), (2 * 255, 1))
        self.assertAlmostEqual(line["active"], self.active(lambda step: 2 * step * self.me < 256), 3)

    def test_handing_the_maximum_to_the_first_members_raises_the_active_share(self):
        self.solve(0)
        self.assertAlmostEqual(self.addition("interleaved", "fmax(")["active"], 2 / 3, delta=0.01)


class Scan(Lesson):
    name = "12-scan"

    def test_each_round_doubles_the_stretch_that_is_summed_and_eight_cover_the_row(self):
        sparks = noise(2, 256)
        for rounds in 0, 1, 3, 8:
            expected = [np.convolve(row, np.ones(2 ** rounds))[:256] for row in sparks]
            assert_allclose(self.render(f"--size 256x2 --set rounds={rounds}", sparks=sparks), expected, rtol=1e-5)

    @needs_oclgrind
    def test_writing_before_all_have_read_is_a_race(self):
        self.edit("barrier(CLK_LOCAL_MEM_FENCE);\n    line[me] +=", "line[me] +=")
        self.assert_races("--size 256x1")


class HostProgram(Lesson):
    name = "13-host-program"

    def rosette(self, rings):
        y, x = np.mgrid[:32, :48]
        p = (x - 23.5 + 1j * (y - 15.5))[..., None] / 32
        wave = 0.5 + 0.5 * np.cos(abs(p) * (rings + 9 * np.cos(7 * np.angle(p))))
        return ((1 - wave) * [0.25, 0.03, 0.3] + wave * [1, 0.72, 0.3]) * np.exp(-2 * abs(p) ** 2)

    def export(self):
        self.kiln("export", "--size 48x32 --to c -o program")
        return self.folder / "program/main.c"

    def build(self):
        self.execute("cmake", "-S", "program", "-B", "build")
        self.execute("cmake", "--build", "build")

    def run_program(self):
        self.execute("build/main", "--device", "portable")
        return np.load(self.folder / "out.npy")

    def test_each_listed_function_makes_the_calls_that_the_lesson_says(self):
        main = self.export()
        code = main.read_text() + main.with_name("device.c").read_text()
        calls = {"choose_device": [],
                 "set_up": ["clCreateContext", "clCreateCommandQueue", "create_buffer", "build_program"],
                 "run_rosette": ["clSetKernelArg", "clEnqueueNDRangeKernel"],
                 "save_result": ["clEnqueueReadBuffer", "out.png"],
                 "release_all": ["clReleaseMemObject", "clReleaseKernel", "clReleaseCommandQueue", "clReleaseContext"]}
        self.assertEqual(re.findall(r"^// (\w+_\w+)  ", self.source.read_text(), re.M), list(calls))
        for function, names in calls.items():
            body = re.search(rf"^\w.* {function}\(.*\{{\n(?s:.*?)^\}}", code, re.M)
            self.assertTrue(body, function)
            for name in names:
                self.assertIn(name, body[0])

    def test_the_program_gives_the_same_picture_and_needs_two_lines_for_a_new_argument(self):
        main = self.export()
        self.build()
        picture = self.run_program()
        assert_array_equal(picture, self.render("--size 48x32"))
        assert_allclose(picture[..., :3], self.rosette(40), atol=1e-4)
        self.assertTrue((self.folder / "out.png").exists())

        self.solve(0)
        shutil.copy(self.source, main.parent)
        self.assertIn("CL_INVALID_KERNEL_ARGS", self.execute("build/main", "--device", "portable", status=1).stderr)

        lines = re.search(r"add (const .*?;) and (CHECK.*?;)", LESSONS[self.preset.name]["exercises"][0]["task"])
        start = "run_rosette(void) {"
        main.write_text(main.read_text().replace(start, start + lines[1] + lines[2]))
        self.build()
        assert_allclose(self.run_program()[..., :3], self.rosette(60), atol=1e-4)


if __name__ == "__main__":
    unittest.main()
