"""OpenCV's side of `kiln-bench filters`: python3 opencv_filters.py NAME INPUT.npy OUTPUT.npy CALLS cpu|gpu

It saves the result and prints what it will time. Then, for each line that it is sent, it makes CALLS calls and prints
the milliseconds that one took.
"""
import sys
import time

import cv2
import numpy as np

name, source, output, calls, place = sys.argv[1:]
on_gpu = place == "gpu"
cv2.ocl.setUseOpenCL(on_gpu)
if on_gpu and not cv2.ocl.useOpenCL():
    sys.exit("OpenCV finds no GPU.")
src, dst = np.load(source), np.load(source)
if on_gpu:
    src, dst = cv2.UMat(src), cv2.UMat(dst)

edge = {"borderType": cv2.BORDER_REPLICATE}
bell = cv2.getGaussianKernel(25, 4)
WAYS = {
    "gaussian": {"GaussianBlur": lambda: cv2.GaussianBlur(src, (25, 25), 4, dst, **edge),
                 "sepFilter2D": lambda: cv2.sepFilter2D(src, -1, bell, bell, dst, **edge)},
    "median5": {"medianBlur": lambda: cv2.medianBlur(src, 5, dst)},
    "sobel": {"Sobel": lambda: cv2.Sobel(src, -1, 1, 0, dst, **edge)},
    "box": {"blur": lambda: cv2.blur(src, (15, 15), dst, **edge)},
}[name]


def timed(way: str) -> float:
    start = time.perf_counter()
    for _ in range(int(calls)):
        WAYS[way]()
    if on_gpu:
        cv2.ocl.finish()
    return (time.perf_counter() - start) * 1000 / int(calls)


fastest = min(WAYS, key=lambda way: min(timed(way), timed(way)))
result = WAYS[fastest]()
np.save(output, result.get() if on_gpu else result)
print(f"OpenCV {cv2.__version__} {fastest}", flush=True)
for _ in sys.stdin:
    print(timed(fastest), flush=True)
