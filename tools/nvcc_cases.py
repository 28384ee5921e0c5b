"""The launches that compare_nvcc.py makes: the gallery's CUDA kernels and the tests' fixtures, at any size."""
import functools
from dataclasses import dataclass, field
from enum import Enum

import numpy as np

GALLERY, FIXTURES = "kernels/cuda/", "tests/code/cuda/fixtures/"
f16, f32, i32, u8, u32 = np.float16, np.float32, np.int32, np.uint8, np.uint32
Size = tuple[int, int]
CHECKED_SIZE = (150, 101)  # at which results are compared: no whole number of blocks either way
Access = Enum("Access", "TEXTURE FETCH SURFACE")
Address = Enum("Address", "REPEAT EDGE MIRROR BORDER", start=0)  # as CUaddress_mode counts them


@dataclass
class Image:
    """A texture or a surface. Its settings are the host's; Kiln reads the same ones from the kernel's comments."""
    texels: np.ndarray  # the last axis holds the channels
    access: Access = Access.TEXTURE
    linear: bool = False
    address: Address = Address.EDGE
    normalized: bool = False


Argument = np.ndarray | np.generic | Image


@dataclass
class Case:
    """One launch. `arguments` are in the kernel's order, and `output` names the one that is compared."""
    path: str
    kernel: str  # with its template arguments, as c++filt writes them
    arguments: dict[str, Argument]
    output: str
    tolerance: float  # of the largest difference, relative to the value where that is a float over 1
    threads: tuple[int, ...]
    block: tuple[int, ...]
    shared_bytes: int = 0
    constants: dict[str, np.ndarray] = field(default_factory=dict)
    edges: float = 0  # the share of values that may lie on the other side of a comparison after rounding


@functools.cache
def noise(*shape: int, seed: int = 1) -> np.ndarray:
    return np.random.default_rng(seed).random(shape, f32)


@functools.cache
def whole_numbers(limit: int, dtype: type, *shape: int) -> np.ndarray:
    return np.random.default_rng(2).integers(0, limit, shape, dtype)


def padded(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


def gallery_cases(width: int, height: int) -> list[Case]:
    size = {"width": i32(width), "height": i32(height)}
    photo = noise(height, width, 4)

    def octets(*lanes: int) -> np.ndarray:
        return whole_numbers(256, u8, height, width, *lanes)

    def blank(lanes: int, dtype: type = f32) -> np.ndarray:
        return np.zeros((height, width, lanes), dtype)

    def case(name: str, arguments: dict[str, Argument], output: str, tolerance: float, file: str = "",
             threads: tuple[int, ...] = (width, height), block: tuple[int, ...] = (16, 16), **rest: object) -> Case:
        return Case(f"{GALLERY}{file or name}.cu", name, arguments, output, tolerance, threads, block, **rest)

    fields = np.dtype([("contrast", f32), ("saturation", f32), ("vignette", f32), ("warm", u8)], align=True)
    look = np.array((1.2, 0.4, 1.5, 1), fields)[()]
    side = width // 2
    rows, columns = -(-height // 64), -(-width // 64)
    readings = (noise(rows, columns, 4) / 5 + [0, 0.4, 0.8, 0]).astype(f32)
    return [
        case("grade", {"src": octets(3), "dst": blank(3, u8), **size, "look": look}, "dst", 1),
        case("convolve", {"src": photo, "dst": blank(4), **size}, "dst", 1e-5, constants={"mask": noise(25)}),
        case("swirl", {"photo": Image(photo, linear=True), "out": blank(4), **size, "twist": f32(2.5),
                       "reach": f32(0.3)}, "out", 2 / 256),  # its weights have 8 bits
        case("julia", {"out": blank(4), **size, "time": f32(1), "iterations": i32(24)}, "out", 1e-3, edges=0.002),
        case("histogram", {"image": octets(), "counts": np.zeros(256, u32), "n": i32(width * height)}, "counts", 0,
             threads=(padded(width * height // 16, 128),), block=(128,)),
        case("mosaic", {"src": noise(height, width, 3), "dst": blank(3), **size}, "dst", 1e-5, shared_bytes=256 * 4),
        case("spheres", {"out": blank(3), **size, "time": f32(1)}, "out", 1e-3, edges=0.002),
        case("matmul", {"A": noise(side, side), "B": noise(side, side, seed=2), "C": np.zeros((side, side), f32),
                        "n": i32(side)}, "C", 1e-5, threads=(side, side)),
        case("median", {"src": octets(4), "srcPitch": np.uint64(4 * width), "dst": blank(4, u8), **size}, "dst", 0),
        case("caustics", {"pool": blank(4), **size, "time": f32(1), "depth": f32(0.05)}, "pool", 1e-3),
        case("meter", {"src": photo, "tiles": np.zeros((rows, columns, 4), f32), "src_width": i32(width),
                       "src_height": i32(height)}, "tiles", 1e-5, "exposure", (64 * columns, rows), (64, 1)),
        case("expose", {"src": photo, "tiles": readings, "dst": blank(4), **size, "strength": f32(0.8),
                        "split": f32(0.45)}, "dst", 1e-4, "exposure"),
        case("marbles", {"sum": blank(4), "out": blank(4), **size, "frame": i32(3), "bounces": i32(6)}, "out", 1e-2,
             edges=0.01),
    ]


def row_cases(count: int) -> list[Case]:
    """The fixtures that report as their results.cuh says. `count` is a whole number of every block."""
    numbers = {"in": whole_numbers(1000, i32, count)}
    halves = {"in": (numbers["in"] / 8).astype(f16)}

    def case(file: str, kernel: str, rows: int, dtype: type = i32, tolerance: float = 0,
             inputs: dict[str, Argument] = numbers, threads: int = count, **rest: object) -> Case:
        arguments = {**inputs, "out": np.zeros(rows * threads, dtype)}
        return Case(f"{FIXTURES}{file}.cu", kernel, arguments, "out", tolerance, (threads,), (128,), **rest)

    def launch(file: str, kernel: str, arguments: dict[str, Argument], tolerance: float = 0,
               threads: tuple[int, ...] = (count,), block: tuple[int, ...] = (128,)) -> Case:
        return Case(f"{FIXTURES}{file}.cu", kernel, {**numbers, **arguments}, "out", tolerance, threads, block)

    few = padded(count // 16, 128)  # XORWOW takes thousands of steps to start
    lines = {"line": Image(noise(16, 1), linear=True), "list": Image(whole_numbers(999, i32, 1000, 1), Access.FETCH)}
    volumes = {"smooth": Image(noise(2, 4, 8, 1), linear=True),
               "coarse": Image(noise(2, 4, 8, 4), address=Address.BORDER)}
    tilings = {"tiled": Image(noise(4, 8, 1), linear=True, address=Address.REPEAT, normalized=True),
               "mirrored": Image(whole_numbers(256, u8, 4, 8, 4), address=Address.MIRROR, normalized=True)}
    return [
        case("cpp", "window_mean<int, 3>", 1),
        case("cpp", "window_mean<float, 4>", 1, f32),
        case("cpp", "window_mean<int, 1>", 1),
        case("cpp", "specialisations", 6),
        case("cpp", "constant_branches", 4, f32),
        case("cpp", "classes", 5),
        case("cpp", "inheritance", 4),
        case("cpp", "objects_in_memory", 2),
        case("cpp", "lambdas", 6),
        case("standard", "widths_and_limits", 7),
        case("standard", "mathematics", 7, f32, 1e-5),
        case("standard", "arrays_and_algorithms", 4),
        case("standard", "ends_and_extremes", 3),
        case("warps", "shuffles", 8),
        case("warps", "long_shuffles", 4),
        case("warps", "double_shuffles", 1, np.float64),
        launch("warps", "warps_across_rows", {"out": np.zeros(count, i32)}, 0, (count // 8, 8), (12, 8)),
        case("warps", "votes", 5, u32),
        case("warps", "matches", 2, u32),
        case("warps", "long_and_full_matches", 3, u32),
        case("warps", "warp_reductions", 6),
        case("warps", "warp_barriers", 1),
        case("warps", "first_warp_finishes", 1),
        case("warps", "divided_warps", 1),
        case("warps", "uneven_loops", 2),
        case("warps", "volatile_sum", 1),
        case("blocks", "counting_barriers", 4),
        case("blocks", "returns_in_a_loop", 2),
        case("blocks", "returns_around_calls", 2),
        launch("blocks", "last_block_sums", {"sums": np.zeros(count // 128, i32), "out": np.zeros(1, i32)}),
        case("blocks", "thread_groups", 2),
        case("blocks", "tiles", 8),
        case("blocks", "reductions_and_scans", 6),
        case("hip", "hip_names", 2, shared_bytes=128 * 4),
        case("random", "random_bits<curandStateXORWOW>", 8, u32, inputs={}, threads=few),
        case("random", "random_bits<curandStatePhilox4_32_10>", 8, u32, inputs={}),
        # On a GPU, cuRAND takes a fast sine and cosine.
        case("random", "random_normals<curandStateXORWOW>", 5, f32, 1e-4, inputs={}, threads=few),
        case("random", "random_normals<curandStatePhilox4_32_10>", 5, f32, 1e-4, inputs={}),
        case("random", "philox_fours", 4, u32, inputs={}),
        case("numbers", "halves", 6, f16, inputs=halves),
        case("numbers", "half_pairs", 4, f32, inputs=halves),
        launch("numbers", "complex_numbers", {"out": np.zeros(4 * count, np.complex64)}, 1e-5),
        launch("numbers", "float_sums", {"out": np.zeros(16, f32)}),
        case("textures", "lines", 2, f32, 1e-4, {**lines, **numbers}),
        case("textures", "volumes", 3, f32, 1e-3, {**volumes, **numbers}),
        case("textures", "normalised", 2, f32, 1e-3, {**tilings, **numbers}),
    ]


def surface_cases(width: int, height: int) -> list[Case]:
    """Both sides are whole numbers of blocks, since a surface traps an access beyond it."""
    def case(kernel: str, source: np.ndarray, block: tuple[int, ...]) -> Case:
        out = np.zeros((*source.shape[:-1], 4), source.dtype)
        arguments = {"source": Image(source, Access.SURFACE), "out": Image(out, Access.SURFACE)}
        return Case(FIXTURES + "textures.cu", kernel, arguments, "out", 0, source.shape[-2::-1], block)

    return [case("surfaces", noise(height, width, 1), (16, 16)),
            case("solid_surfaces", whole_numbers(256, u8, 4, height // 2, width // 2, 4), (8, 8, 1))]


def language_cases(n: int) -> list[Case]:
    return [Case(FIXTURES + "language.cu", "language", {"in": noise(n), "out": np.zeros(n * 72, f32), "n": i32(n)},
                 "out", 1e-4, (n,), (16,)),
            Case(FIXTURES + "together.cu", "together", {"out": np.zeros(n * 8, i32), "n": i32(n)}, "out", 0, (n,),
                 (16,), 16 * 4)]


@functools.cache
def cases_at(size: Size) -> dict[str, Case]:
    """By their kernels' names. Most have about as many threads as a picture of that size has pixels."""
    width, height = size
    cases = (gallery_cases(width, height) + language_cases(37 if size == CHECKED_SIZE else width * height // 16)
             + row_cases(padded(width * height, 384)) + surface_cases(padded(width, 16), padded(height, 16)))
    return {case.kernel: case for case in cases}
