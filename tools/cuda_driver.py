"""Runs and times what nvcc built, through CUDA's driver API. The structs are those of cuda.h."""
import ctypes
import multiprocessing
import statistics
from contextlib import ExitStack
from ctypes import byref, c_float, c_int, c_size_t, c_uint, c_uint64, c_void_p
from multiprocessing.connection import Connection
from typing import NamedTuple

import numpy as np

from nvcc_cases import CHECKED_SIZE, Access, Case, Image, Size, cases_at

FORMATS = {"uint8": 0x01, "int32": 0x0A, "float32": 0x20}
HOST_MEMORY, ARRAY_MEMORY = 1, 3
ARRAY_RESOURCE, LINEAR_RESOURCE = 0, 2
READ_AS_INTEGER, NORMALIZED_COORDINATES = 1, 2
SURFACE_LOAD_STORE = 2
SAMPLES, LAUNCHES_IN_A_SAMPLE = 7, 10
PATIENCE = 20  # seconds for one case


class ArrayDescriptor(ctypes.Structure):
    """CUDA_ARRAY3D_DESCRIPTOR"""
    _fields_ = [("width", c_size_t), ("height", c_size_t), ("depth", c_size_t), ("format", c_int),
                ("channels", c_uint), ("flags", c_uint)]


class CopyEnd(ctypes.Structure):
    _fields_ = [("origin_and_level", c_size_t * 4), ("memory", c_int), ("host", c_void_p), ("device", c_uint64),
                ("array", c_uint64), ("reserved", c_void_p), ("pitch", c_size_t), ("height", c_size_t)]


class Copy(ctypes.Structure):
    """CUDA_MEMCPY3D"""
    _fields_ = [("source", CopyEnd), ("target", CopyEnd), ("row_bytes", c_size_t), ("height", c_size_t),
                ("depth", c_size_t)]


class Resource(ctypes.Structure):
    """CUDA_RESOURCE_DESC, with its union as for linear memory. An array has only the handle."""
    _fields_ = [("type", c_int), ("handle", c_uint64), ("format", c_int), ("channels", c_uint), ("bytes", c_size_t),
                ("rest_of_union", c_int * 26), ("flags", c_uint)]


class Sampling(ctypes.Structure):
    """CUDA_TEXTURE_DESC"""
    _fields_ = [("address", c_int * 3), ("filter", c_int), ("flags", c_uint), ("rest", c_int * 21)]


class Built(NamedTuple):
    cubin: bytes
    symbol: str


class Outcome(NamedTuple):
    result: np.ndarray
    milliseconds: float


class Driver:
    def __init__(self) -> None:
        self.library = ctypes.CDLL("libcuda.so.1")
        self.owned = ExitStack()
        self.call("cuInit", 0)
        self.call("cuCtxSetCurrent", self.handle("cuDevicePrimaryCtxRetain", "", 0))

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(self.library, name)(*arguments):
            raise RuntimeError(f"{name} failed with CUDA error {status}")

    def handle(self, name: str, release: str, *arguments: object) -> c_uint64:
        made = c_uint64()
        self.call(name, byref(made), *arguments)
        if release:
            self.owned.callback(getattr(self.library, release), made)
        return made

    def upload(self, values: np.ndarray, address: c_uint64 | None = None) -> c_uint64:
        address = address or self.handle("cuMemAlloc_v2", "cuMemFree_v2", c_size_t(values.nbytes))
        self.call("cuMemcpyHtoD_v2", address, c_void_p(values.ctypes.data), c_size_t(values.nbytes))
        return address

    def copy(self, texels: np.ndarray, array: c_uint64, to_host: bool) -> None:
        width, height, depth = (*texels.shape[-2::-1], 1, 1)[:3]
        row_bytes = width * texels.shape[-1] * texels.itemsize
        host = CopyEnd(memory=HOST_MEMORY, host=texels.ctypes.data, pitch=row_bytes, height=height)
        device = CopyEnd(memory=ARRAY_MEMORY, array=array.value)
        source, target = (device, host) if to_host else (host, device)
        self.call("cuMemcpy3D_v2", byref(Copy(source, target, row_bytes, height, depth)))

    def image(self, image: Image) -> tuple[c_uint64, c_uint64]:
        """The object that a kernel takes, and the memory behind it."""
        texels = image.texels
        texel = FORMATS[texels.dtype.name], texels.shape[-1]
        if image.access == Access.FETCH:
            memory = self.upload(texels)
            resource = Resource(LINEAR_RESOURCE, memory.value, *texel, texels.nbytes)
        else:
            flags = SURFACE_LOAD_STORE if image.access == Access.SURFACE else 0
            descriptor = ArrayDescriptor(*(*texels.shape[-2::-1], 0, 0)[:3], *texel, flags)
            memory = self.handle("cuArray3DCreate_v2", "cuArrayDestroy", byref(descriptor))
            self.copy(texels, memory, to_host=False)
            resource = Resource(ARRAY_RESOURCE, memory.value)
        if image.access == Access.SURFACE:
            return self.handle("cuSurfObjectCreate", "cuSurfObjectDestroy", byref(resource)), memory
        flags = READ_AS_INTEGER * (texels.dtype.kind != "f") | NORMALIZED_COORDINATES * image.normalized
        sampling = Sampling((image.address.value,) * 3, image.linear, flags)
        return self.handle("cuTexObjectCreate", "cuTexObjectDestroy", byref(resource), byref(sampling), None), memory

    def prepare(self, case: Case, built: Built) -> "Launch":
        module = self.handle("cuModuleLoadData", "cuModuleUnload", built.cubin)
        for name, table in case.constants.items():
            self.upload(table, self.handle("cuModuleGetGlobal_v2", "", None, module, name.encode()))
        values, memories = {}, {}
        for name, value in case.arguments.items():
            if isinstance(value, Image):
                values[name], memories[name] = self.image(value)
            elif value.ndim:
                values[name] = memories[name] = self.upload(value)
            else:
                values[name] = ctypes.create_string_buffer(value.tobytes())
        function = self.handle("cuModuleGetFunction", "", module, built.symbol.encode())
        return Launch(self, case, function, list(values.values()), memories[case.output])

    def result(self, case: Case, built: Built) -> np.ndarray:
        with self.owned:
            launch = self.prepare(case, built)
            launch.start()
            self.call("cuCtxSynchronize")
            output = case.arguments[case.output]
            if isinstance(output, Image):
                result = np.empty_like(output.texels)
                self.copy(result, launch.output, to_host=True)
            else:
                result = np.empty_like(output)
                self.call("cuMemcpyDtoH_v2", c_void_p(result.ctypes.data), launch.output, c_size_t(result.nbytes))
            return result

    def milliseconds(self, case: Case, built: Built) -> float:
        with self.owned:
            launch = self.prepare(case, built)
            start, end = (self.handle("cuEventCreate", "cuEventDestroy_v2", 0) for _ in range(2))
            samples, elapsed = [], c_float()
            for _ in range(SAMPLES):
                launch.start()  # keeps the GPU busy while the timed launches are queued
                self.call("cuEventRecord", start, None)
                for _ in range(LAUNCHES_IN_A_SAMPLE):
                    launch.start()
                self.call("cuEventRecord", end, None)
                self.call("cuEventSynchronize", end)
                self.call("cuEventElapsedTime", byref(elapsed), start, end)
                samples.append(elapsed.value / LAUNCHES_IN_A_SAMPLE)
            return statistics.median(samples)


class Launch:
    """Holds a launch's arguments ready, so that Python adds little to its time."""

    def __init__(self, driver: Driver, case: Case, function: c_uint64, values: list, output: c_uint64) -> None:
        self.driver, self.values, self.output = driver, values, output
        pointers = (c_void_p * len(values))(*map(ctypes.addressof, values))
        grid = [-(-threads // side) for threads, side in zip(case.threads, case.block)]
        self.words = (function, *(*grid, 1, 1)[:3], *(*case.block, 1, 1)[:3], case.shared_bytes, None, pointers, None)

    def start(self) -> None:
        self.driver.call("cuLaunchKernel", *self.words)


def serve(pipe: Connection, timed_size: Size) -> None:
    try:
        driver = None
        while True:
            kernel, built = pipe.recv()
            driver = driver or Driver()  # only now, so that a failure to start has a listener
            pipe.send(Outcome(driver.result(cases_at(CHECKED_SIZE)[kernel], built),
                              driver.milliseconds(cases_at(timed_size)[kernel], built)))
    except (OSError, RuntimeError) as error:
        pipe.send(str(error))


class Gpu:
    """After a kernel's fault, CUDA refuses its whole process. So kernels run in one that can be replaced."""

    def __init__(self, timed_size: Size) -> None:
        self.timed_size = timed_size
        self.process = None

    def run(self, kernel: str, built: Built) -> Outcome:
        if self.process is None:
            context = multiprocessing.get_context("spawn")
            self.pipe, other_end = context.Pipe()
            self.process = context.Process(target=serve, args=(other_end, self.timed_size), daemon=True)
            self.process.start()
            other_end.close()
        try:
            self.pipe.send((kernel, built))
            answer = self.pipe.recv() if self.pipe.poll(PATIENCE) else f"it did not finish in {PATIENCE} s"
        except (EOFError, OSError):
            answer = "the process that calls CUDA ended"
        if isinstance(answer, str):
            self.close()
            raise RuntimeError(answer)
        return answer

    def close(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.join()
            self.process = None
