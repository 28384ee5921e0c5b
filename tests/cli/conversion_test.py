"""A picture that one pass uses as a buffer and another as an image."""
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from in_a_folder import InAFolder

CODE = """
#define PLACE (int2)(get_global_id(0), get_global_id(1))
#define PIXEL (get_global_id(1) * width + get_global_id(0))
kernel void image(read_only image2d_t src, write_only image2d_t dst) { write_imagef(dst, PLACE, read_imagef(src, PLACE)); }
kernel void levels(read_only image2d_t src, write_only image2d_t dst) { write_imageui(dst, PLACE, read_imageui(src, PLACE)); }
kernel void bytes(global const uchar4* src, global uchar4* dst, int width, int height) { dst[PIXEL] = src[PIXEL]; }
kernel void floats(global const float3* src, global float3* dst, int width, int height) { dst[PIXEL] = src[PIXEL]; }
kernel void gray(global const float* src, global float* dst, int width, int height) { dst[PIXEL] = src[PIXEL]; }
kernel void triples(global const uchar* src, global uchar* dst, int width, int height) {
  for (int c = 0; c < 3; ++c) dst[PIXEL * 3 + c] = src[PIXEL * 3 + c]; }
kernel void packed(global const uint* src, global uint* dst, int width, int height) { dst[PIXEL] = src[PIXEL]; }
kernel void grow(read_only image2d_t src, global float4* dst, int width) { dst[PIXEL] = read_imagef(src, PLACE) + 1; }
"""
LUMA = [0.299, 0.587, 0.114]


class Conversions(InAFolder):
    def setUp(self):
        super().setUp()
        self.write("k.cl", CODE)
        self.levels = np.random.default_rng(1).integers(0, 256, (5, 7, 3), dtype=np.uint8)
        (self.folder / "in.ppm").write_bytes(b"P6 7 5 255\n" + self.levels.tobytes())

    def chain(self, first, second, flags="", device="pocl"):
        self.write("p.kiln", f"""kiln = 1\nsource = "k.cl"\nshow = "last"
          [[passes]]\nkernel = "{first}"\nargs = {{ src.file = "in.ppm", dst = "middle" }}
          [[passes]]\nkernel = "{second}"\nargs = {{ src = "middle", dst = "last" }}""")
        return self.render(f"p.kiln {flags}", device)

    def test_every_kind_of_buffer_reaches_an_image_with_its_colours(self):
        for first, flags in (("bytes", ""), ("floats", ""), ("triples", ""),
                             ("packed", "--set packed:src.layout=rgba --set middle.layout=rgba"),
                             ("packed", "--set packed:src.layout=bgra --set middle.layout=bgra"),
                             ("bytes", "--set bytes:src.layout=bgra --set middle.layout=bgra"),
                             ("floats", "--global 7x5 --set floats:src.transposed=true --set middle.transposed=true")):
            with self.subTest(first=first, flags=flags):
                picture = self.chain(first, "image", flags)
                assert_allclose(picture[..., :3], self.levels / 255, atol=1e-6)
                assert_array_equal(picture[..., 3], 1)

    def test_an_image_reaches_bytes_and_floats_on_both_drivers(self):
        for device in ("pocl", "rusticl"):
            assert_array_equal(self.chain("image", "bytes", device=device)[..., :3], self.levels)
            assert_allclose(self.chain("image", "floats", device=device), self.levels / 255, atol=1e-6)

    def test_integers_keep_their_levels_and_one_channel_is_the_luma(self):
        assert_array_equal(self.chain("bytes", "levels")[..., :3], self.levels)
        assert_allclose(self.chain("image", "gray"), self.levels @ LUMA / 255, atol=1e-6)
        assert_allclose(self.chain("gray", "image")[..., 2], self.levels @ LUMA / 255, atol=1e-6)

    def test_a_pass_that_repeats_or_is_fed_back_sees_what_it_last_wrote(self):
        self.write("p.kiln", """kiln = 1\nsource = "k.cl"\nsize = [3, 2]\n[resources]\nstate = { fill = "10", keep = true }
          [[passes]]\nkernel = "grow"\nrepeat = 3\nargs = { src = "state", dst = "state" }""")
        assert_array_equal(self.render("p.kiln --frames 2"), np.full((2, 3, 4), 16))

    def test_what_cannot_be_converted_or_exported_is_refused(self):
        self.chain("floats", "image")
        self.assertIn("is a list and no picture", self.kiln("check p.kiln --set middle.count=35", 2))
        self.assertIn("cannot export the conversion of middle", self.kiln("export p.kiln --to c -o c", 2))

    def test_the_tools_take_a_pipeline_with_a_conversion(self):
        self.chain("bytes", "image")
        for command in ("debug p.kiln", "debug p.kiln --on-device", "profile p.kiln", "cost p.kiln", "bench p.kiln"):
            self.assertNotIn("warning", self.kiln(command))


if __name__ == "__main__":
    unittest.main()
