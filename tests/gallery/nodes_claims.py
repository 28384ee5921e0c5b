"""Holds the nodes, and the presets that show meshes, volumes and sound, against calculations in NumPy.

Run it as `/usr/bin/python3 tests/gallery/nodes_claims.py`, with kiln-cli on the PATH.
"""
import subprocess
import tempfile
import unittest
import wave
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

KERNELS = Path(__file__).resolve().parents[2] / "kernels"
LUMA = np.array([0.299, 0.587, 0.114])


def noise(height, width, seed=1):
    """An opaque picture."""
    picture = np.random.default_rng(seed).random((height, width, 4), dtype=np.float32)
    picture[..., 3] = 1
    return picture


PHOTO = noise(12, 20)
RGB = PHOTO[..., :3]


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def render(self, file, flags="", **inputs):
        for name, values in inputs.items():
            np.save(self.folder / f"{name}.npy", values)
            flags += f" -i {name}={name}.npy"
        command = ["kiln-cli", "render", KERNELS / file, "--device", "pocl", "--strict", "-o", "result.npy"]
        done = subprocess.run(command + flags.split(), cwd=self.folder, capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertNotIn("warning", done.stderr)
        return np.load(self.folder / "result.npy")


class Nodes(Case):
    def node(self, name, settings="", src=PHOTO, **inputs):
        flags = " ".join(f"--set {setting}" for setting in settings.split())
        return self.render(f"nodes/{name}.cl", flags, src=src, **inputs)

    def test_each_starts_with_a_short_sentence(self):
        for path in KERNELS.glob("nodes/*.cl"):
            code = path.read_text()
            self.assertRegex(code, r"\A// [A-Z].{1,64}\.\n\n", path)
            self.assertIn(f"kernel void {path.stem}(", code)

    def test_blend_has_five_modes(self):
        other = noise(12, 20, seed=2)
        a, b = RGB, other[..., :3]
        modes = {"mix": b, "add": a + b, "multiply": a * b, "screen": a + b - a * b, "difference": abs(a - b)}
        for mode, both in modes.items():
            result = self.node("blend", f"mode={mode} amount=0.25", other=other)
            assert_allclose(result[..., :3], 0.75 * a + 0.25 * both, atol=1e-5, err_msg=mode)

    def test_blend_stretches_the_other_picture_and_sees_through_it(self):
        other = np.ones((3, 2, 4), np.float32)
        other[:, 1, 3] = 0
        result = self.node("blend", "amount=1", other=other)
        assert_allclose(result[:, :5], 1, atol=1e-5)
        assert_allclose(result[:, 15:], PHOTO[:, 15:], atol=1e-5)

    def test_resize_takes_the_mean_of_what_a_pixel_covers(self):
        assert_allclose(self.node("resize", "scale=0.25"), PHOTO.reshape(3, 4, 5, 4, 4).mean((1, 3)), atol=1e-5)

    def test_resize_interpolates_when_it_enlarges(self):
        result = self.node("resize", "scale=3")
        self.assertEqual(result.shape, (36, 60, 4))
        assert_allclose(result[1, :, 0], np.interp((np.arange(60) - 1) / 3, np.arange(20), PHOTO[0, :, 0]), atol=1e-5)

    def test_crop_copies_whole_pixels(self):
        assert_array_equal(self.node("crop", "left=0.1 top=0.25 right=0.3 bottom=0.5"), PHOTO[3:6, 2:14])

    def test_a_crop_of_everything_leaves_one_pixel(self):
        self.assertEqual(self.node("crop", "left=0.8 right=0.8 top=1 bottom=1").size, 4)

    def test_transform_turns_clockwise_and_keeps_squares_square(self):
        assert_allclose(self.node("transform", "turn=90")[:, 4:16], np.rot90(PHOTO[:, 4:16], -1), atol=1e-4)

    def test_transform_zooms_then_moves_and_leaves_the_rest_clear(self):
        expected = np.zeros_like(PHOTO)
        expected[6:, 10:] = PHOTO.reshape(6, 2, 10, 2, 4).mean((1, 3))
        assert_allclose(self.node("transform", "zoom=0.5 move=0.25,0.25"), expected, atol=1e-4)

    def test_levels(self):
        result = self.node("levels", "black=0.2 white=0.7 gamma=2")
        assert_allclose(result[..., :3] ** 2, ((RGB - 0.2) / 0.5).clip(0, 1), atol=1e-5)

    def test_threshold_is_hard_or_soft(self):
        assert_array_equal(self.node("threshold", "level=0.4 softness=0")[..., 0], RGB @ LUMA > 0.4)
        t = ((RGB @ LUMA - 0.3) / 0.2).clip(0, 1)
        assert_allclose(self.node("threshold", "level=0.4 softness=0.2")[..., 0], 3 * t**2 - 2 * t**3, atol=1e-4)

    def test_blur_is_a_gaussian_that_repeats_the_edge(self):
        weights = np.exp(-0.5 * (np.arange(-5, 6) / 1.5) ** 2)
        square = np.outer(weights, weights) / weights.sum() ** 2
        padded = np.pad(PHOTO, ((5, 5), (5, 5), (0, 0)), "edge")
        expected = sum(square[y, x] * padded[y:y + 12, x:x + 20] for y, x in np.ndindex(11, 11))
        assert_allclose(self.node("blur", "radius=4.5"), expected, atol=1e-5)
        assert_allclose(self.node("blur", "radius=0"), PHOTO, atol=1e-5)

    def test_a_third_of_a_turn_of_hue_takes_red_to_green(self):
        assert_allclose(self.node("colour", "hue=120")[..., :3], np.roll(RGB, 1, axis=2), atol=1e-5)

    def test_colour_tints_the_gray_that_is_left(self):
        result = self.node("colour", "saturation=0 brightness=2 tint=1,0.5,0.25")
        assert_allclose(result[..., :3], (RGB @ LUMA)[..., None] * [2, 1, 0.5], atol=1e-5)

    def test_gradient_is_linear_or_radial(self):
        flags = "--size 20x12 --set start=0 --set end=1 --set"
        y, x = np.mgrid[:12, :20] + 0.5
        assert_allclose(self.render("nodes/gradient.cl", f"{flags} angle=45")[..., 0], (x + y) / 32, atol=1e-5)
        assert_allclose(self.render("nodes/gradient.cl", f"{flags} shape=radial")[..., 0],
                        np.hypot(x - 10, y - 6) / np.hypot(10, 6), atol=1e-5)


class Presets(Case):
    def test_cloth_moves_but_keeps_its_pins_and_its_lengths(self):
        flags = "--size 8x8 -D COLUMNS=13 -D ROWS=9 --show knots --frames"
        first, later = (self.render("simulations/cloth.kiln", f"{flags} {frames}")[..., :3] for frames in (1, 200))
        assert_array_equal(later[0, ::6], first[0, ::6])
        self.assertGreater(np.linalg.norm(later[-1] - first[-1], axis=-1).mean(), 0.2)
        for axis in 0, 1:
            assert_allclose(np.linalg.norm(np.diff(later, axis=axis), axis=-1), 3 / 12, rtol=0.02)

    def test_terrain_is_flat_at_sea_and_follows_its_heights_on_land(self):
        heights = self.render("generators/terrain.kiln", "--size 24x24 --show heights").reshape(24, 24)
        sea = np.median(heights)
        places = self.render("generators/terrain.kiln", f"--size 24x24 --set sea={sea}")[2:-2, 2:-2]
        z, x = np.mgrid[-1:1:20j, -1:1:20j]
        assert_allclose(places[..., :3], np.dstack([x, np.maximum(heights[2:-2, 2:-2], sea), z]), atol=1e-6)

    def test_terrain_drifts_without_changing_shape(self):
        # Vertices are 0.1 apart, or 0.16 in the noise, which drifts by (0.02, -0.06) in a second.
        flags = "--size 25x25 --show heights --time"
        before, after = (self.render("generators/terrain.kiln", f"{flags} {time}").reshape(25, 25)[2:-2, 2:-2]
                         for time in (0, 8))
        self.assertGreater(before.std(), 0.02)
        assert_allclose(after[3:, :-1], before[:-3, 1:], atol=1e-4)

    def test_nebula_moves_slowly_and_stays_inside_its_box(self):
        start, soon, later = (self.render("generators/nebula.kiln", f"--size 32x32x32 --time {time}")
                              for time in (0, 0.1, 10))
        self.assertTrue(0 <= later.min() and later.max() <= 1 + 1e-6)
        assert_array_equal(later[..., 3], np.pad(later[1:-1, 1:-1, 1:-1, 3], 1))
        self.assertLess(abs(soon - start)[..., 3].sum(), 0.15 * start[..., 3].sum())
        self.assertGreater(abs(later - start)[..., 3].sum(), 0.3 * start[..., 3].sum())

    def pulse(self, amplitude, flags=""):
        """Listens to a tone in the middle of bin 64, of 512."""
        with wave.open(str(self.folder / "tone.wav"), "wb") as file:
            file.setparams((1, 2, 44100, 0, "NONE", ""))
            file.writeframes((32767 * amplitude * np.sin(np.arange(44100) * np.pi / 8)).astype("<i2").tobytes())
        return self.render("generators/pulse.kiln", f"--size 64x36 --sound tone.wav --time 0.5 {flags}")

    def test_pulse_raises_the_band_of_a_tone_by_its_decibels(self):
        loud, soft = (self.pulse(amplitude, "--show bands").ravel() for amplitude in (0.1, 0.01))
        band = int(48 * np.log(64 / 2) / np.log(200))
        self.assertEqual(loud.argmax(), band)
        self.assertAlmostEqual(loud[band] - soft[band], 20 / 60, delta=0.01)
        assert_array_equal(np.delete(loud, [band - 1, band, band + 1]), 0)

    def test_pulse_is_brighter_for_a_tone_than_for_silence(self):
        self.assertGreater(self.pulse(0.5)[..., :3].mean(), 1.3 * self.pulse(0)[..., :3].mean())


if __name__ == "__main__":
    unittest.main()
