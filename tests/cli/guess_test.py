"""Guesses that only a file of the user's own can mislead."""
import unittest

import numpy as np
from numpy.testing import assert_array_equal

from in_a_folder import InAFolder


class Guesses(InAFolder):
    def test_a_grid_of_structs_gives_a_flat_kernel_its_sides(self):
        np.save(self.folder / "in.npy", np.zeros((3, 5), [("x", "i4"), ("y", "i4")]))
        self.write("k.cl", """typedef struct { int x, y; } Place;
          kernel void k(global const Place* in, global int* out, int width, int height) {
            out[get_global_id(0)] = in[get_global_id(0)].x + 100 * width + height; }""")
        assert_array_equal(self.render("k.cl -i in.npy").ravel(), np.full(15, 503))

    def test_an_array_that_is_reordered_for_a_struct_is_said_to_be(self):
        pixels = np.arange(24, dtype=np.uint8).reshape(2, 4, 3)
        np.save(self.folder / "in.npy", pixels)
        self.write("k.cl", """typedef struct { uchar b, g, r; } Pixel;
          kernel void k(global const Pixel* in, global uchar* out) { out[get_global_id(0)] = in[get_global_id(0)].b; }""")
        self.assertIn("set in.layout=rgba", self.kiln("render k.cl -i in.npy -o out.npy"))
        assert_array_equal(self.render("k.cl -i in.npy --set in.layout=rgba"), pixels[..., 0])

    def test_a_transpose_by_blocks_and_threads_is_doubted_until_the_block_is_said(self):
        matrix = np.arange(6000, dtype=np.float32).reshape(60, 100)
        np.save(self.folder / "in.npy", matrix)
        self.write("k.cu", """__global__ void k(const float* in, float* out) {
          out[threadIdx.x * gridDim.x + blockIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x]; }""")
        self.assertIn("Set the local size", self.kiln("render k.cu -i in.npy -o out.npy"))
        assert_array_equal(self.render("k.cu -i in.npy --local 100").ravel(), matrix.T.ravel())


if __name__ == "__main__":
    unittest.main()
