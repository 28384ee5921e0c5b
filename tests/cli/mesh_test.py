"""Meshes and volumes: their files, and how they are drawn."""
import struct
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from in_a_folder import InAFolder

PASS_ON = """kernel void k(global const float3* rest, global const int* faces, global const float3* paint, global float3* moved) {
  moved[get_global_id(0)] = 2 * rest[get_global_id(0)]; }"""
# A square as a modeller writes it: with textures, normals, a comment, an index from the end, and Windows' line ends.
SQUARE = ("# a square\r\nmtllib a.mtl\r\nv 0 0 0 1 0 0\r\nv 1 0 0 0 1 0\r\nv 1 1 0 0 0 1 # third\r\nv 0 1 0 1 1 1\r\n"
          "vt 0 0\r\nvn 0 0 1\r\nusemtl a\r\nf 1/1/1 2//1 3/1 -1\r\n")
CORNERS = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]
COLORS = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]]
TRIANGLES = [[0, 1, 2], [0, 2, 3]]


class Scenes(InAFolder):
    def preset_of(self, model):
        self.write("k.cl", PASS_ON)
        self.write("p.kiln", f"""kiln = 1\nsource = "k.cl"\nshow = "moved"
          [args]\nrest.file = "{model}"\nfaces.file = "{model}:faces"\npaint.file = "{model}:colors"
          [view]\nmode = "mesh"\nindices = "faces"\ncolors = "paint"\n""")

    def check_square(self, model, scale):
        self.preset_of(model)
        assert_array_equal(self.render("p.kiln --show rest"), scale * np.array(CORNERS))
        assert_array_equal(self.render("p.kiln --show faces").reshape(-1, 3), TRIANGLES)
        assert_allclose(self.render("p.kiln --show paint"), COLORS)

    def picture(self, line):
        self.kiln(f"render {line} -o view.png")
        return np.frombuffer(self.ffmpeg("-i view.png -pix_fmt rgb24 -f rawvideo -"), np.uint8).reshape(720, 1280, 3) / 255

    def test_an_obj_keeps_its_faces_and_colours_through_both_formats(self):
        self.write("a.obj", SQUARE)
        self.check_square("a.obj", 1)
        self.kiln("render p.kiln -o b.ply")
        self.check_square("b.ply", 2)
        self.kiln("render p.kiln -o c.obj")
        self.check_square("c.obj", 4)

    def test_a_binary_ply_is_read(self):
        header = ("ply\nformat binary_big_endian 1.0\nelement vertex 4\nproperty double x\nproperty double y\nproperty double z\n"
                  "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                  "element face 1\nproperty list uchar uint vertex_index\nend_header\n")
        vertices = b"".join(struct.pack(">3d3B", *corner, *(255 * c for c in color)) for corner, color in zip(CORNERS, COLORS))
        (self.folder / "a.ply").write_bytes(header.encode() + vertices + struct.pack(">B4I", 4, 0, 1, 2, 3))
        self.check_square("a.ply", 1)

    def test_a_face_with_a_corner_that_is_no_vertex_is_refused(self):
        self.write("a.obj", SQUARE + "f 1 2 9\n")
        self.preset_of("a.obj")
        self.assertIn("none of its 4 vertices", self.kiln("check p.kiln", 2))

    def test_a_flat_mesh_is_drawn_head_on_with_y_up_and_as_a_wireframe(self):
        self.write("a.obj", SQUARE)
        self.preset_of("a.obj")
        # The ball round the square, of radius √2, fills 720 pixels with an eighth to spare.
        half = round(720 / 2.25 / np.sqrt(2)) - 6
        solid = self.picture("p.kiln")
        corners = [solid[360 + half, 640 - half], solid[360 + half, 640 + half], solid[360 - half, 640 + half]]
        self.assertEqual([corner.argmax() for corner in corners], [0, 1, 2])
        self.assertGreater(min(corner.max() for corner in corners), 0.6)
        self.assertLess(solid[360, 640 + half + 12].max(), 0.1)

        self.write("p.kiln", (self.folder / "p.kiln").read_text() + "wireframe = true\n")
        wires = self.picture("p.kiln")
        self.assertLess(wires[300, 600].max(), 0.25 * solid[300, 600].max())
        self.assertGreater(wires[358:362, 640].max(), 0.5 * solid[360, 640].max())

    def test_the_nearer_face_hides_the_farther_whichever_comes_first(self):
        def triangle(z, color):
            return "".join(f"v {x} {y} {z} {color}\n" for x, y in ((-9, -9), (9, -9), (0, 9))) + "f -3 -2 -1\n"

        near, far = triangle(1, "1 0 0"), triangle(-1, "0 1 0")
        for model in (near + far, far + near):
            self.write("a.obj", model)
            self.preset_of("a.obj")
            self.assertEqual(self.picture("p.kiln")[380, 640].argmax(), 0)

    def test_a_volume_has_row_0_at_the_top_and_slice_0_in_front(self):
        self.write("k.cl", """kernel void k(global float4* fog) { //@ size=16,16,16
          int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
          fog[(z * 16 + y) * 16 + x] = (float4)(y < 8 && z < 8, y >= 8 && z < 8, z >= 8, 1); }""")
        self.write("p.kiln", 'kiln = 1\nsource = "k.cl"\n[view]\nmode = "volume"\n')
        picture = self.picture("p.kiln")
        self.assertEqual([picture[row, 560].argmax() for row in (330, 520)], [0, 1])
        self.assertLess(picture[360, 100].max(), 0.1)

    def test_values_that_make_no_mesh_or_volume_say_what_is_needed(self):
        self.write("k.cl", "kernel void k(global float4* out) { out[get_global_id(0)] = get_global_id(0); }")
        for mode, said in (("mesh", "a list with indices"), ("volume", "has a depth")):
            self.write("p.kiln", f'kiln = 1\nsource = "k.cl"\n[args]\nout.count = 9\n[view]\nmode = "{mode}"\n')
            self.assertIn(said, self.kiln("render p.kiln -o view.png", 2))


if __name__ == "__main__":
    unittest.main()
