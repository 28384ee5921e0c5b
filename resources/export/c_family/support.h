// The command line, errors and files: the chores around the OpenCL calls. Public domain (CC0 1.0).
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  const char* device;  // a number or part of a name; empty for the best one
  bool list;
  int frames;
} Options;

Options read_options(int argc, char** argv, int default_frames);

// Whether the user means this device by `wanted`.
bool is_wanted(const char* wanted, int number, const char* name);
// Lower is better: a GPU, then a CPU, then a simulator or a software rasteriser.
int rank_of(const char* name, bool gpu);

// Prints a message as printf does, and ends the program.
void fail(const char* format, ...);
const char* opencl_error_name(int error);

// All of these give memory to `free` afterwards. Paths are relative to the project's folder.
void* allocate_zeros(size_t bytes);
char* load_text(const char* path);
// `type` is NumPy's name for the numbers that are expected, such as "<f4", or "" for structs.
void* load_npy(const char* path, const char* type, size_t bytes);

// Gives tight rows of channels, and frees `values`. `size` is the width, height and depth. Channel c of the pixel at
// x, y, z is the number at x * steps[0] + y * steps[1] + z * steps[2] + offsets[c].
void* rearrange(void* values, size_t number_size, const size_t size[3], const size_t steps[3], size_t channels,
                const size_t offsets[]);

// `type` and `shape` are as Python writes them: "'<f4'" and "(480, 640, 4)".
void save_npy(const char* path, const char* type, const char* shape, const void* values, size_t bytes);
// Floats are shown from 0 to 1, 8- and 16-bit integers over their whole range, and wider ones from least to greatest.
void save_png(const char* path, const void* values, const char* type, size_t width, size_t height, size_t channels,
              bool blue_first);
