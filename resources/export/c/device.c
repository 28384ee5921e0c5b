// Public domain (CC0 1.0).
#include "device.h"

#include <stdio.h>
#include <stdlib.h>

void check(cl_int error, const char* what) {
  if (error != CL_SUCCESS) fail("%s failed with error %d (%s).", what, error, opencl_error_name(error));
}

enum { MOST = 64, NAME_SIZE = 1024 };

// A platform is one vendor's driver. Having no platform, or one with no device, counts as an error but is normal.
static cl_uint find_devices(cl_device_id devices[MOST]) {
  cl_platform_id platforms[MOST];
  cl_uint platform_count = 0, count = 0;
  if (clGetPlatformIDs(MOST, platforms, &platform_count) != CL_SUCCESS) return 0;
  for (cl_uint i = 0; i < platform_count && i < MOST && count < MOST; ++i) {
    cl_uint found = 0;
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST - count, devices + count, &found) != CL_SUCCESS) continue;
    count += found;
  }
  return count < MOST ? count : MOST;
}

static const char* name_of(cl_device_id device) {
  static char name[2 * NAME_SIZE + 4];
  char device_name[NAME_SIZE], platform_name[NAME_SIZE];
  cl_platform_id platform;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof device_name, device_name, NULL));
  CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
  CHECK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL));
  snprintf(name, sizeof name, "%s (%s)", device_name, platform_name);
  return name;
}

cl_device_id choose_device(Options options) {
  cl_device_id devices[MOST], best = NULL;
  const cl_uint count = find_devices(devices);
  if (count == 0) fail("There is no OpenCL device. Install a driver: PoCL runs on any CPU.");
  int best_rank = 0;
  for (cl_uint i = 0; i < count; ++i) {
    const char* name = name_of(devices[i]);
    if (options.list) printf("%u: %s\n", i, name);
    cl_device_type type;
    CHECK(clGetDeviceInfo(devices[i], CL_DEVICE_TYPE, sizeof type, &type, NULL));
    const int rank = rank_of(name, type & CL_DEVICE_TYPE_GPU);
    if (is_wanted(options.device, (int)i, name) && (best == NULL || rank < best_rank)) {
      best = devices[i];
      best_rank = rank;
    }
  }
  if (options.list) exit(EXIT_SUCCESS);
  if (best == NULL) fail("No device matches '%s'. --list shows them.", options.device);
  printf("Device: %s\n", name_of(best));
  return best;
}

cl_program build_program(cl_context context, cl_device_id device, const char* path, const char* options) {
  cl_int error;
  char* source = load_text(path);
  const char* sources[] = {source};
  cl_program program = clCreateProgramWithSource(context, 1, sources, NULL, &error);
  check(error, "clCreateProgramWithSource");
  free(source);

  error = clBuildProgram(program, 1, &device, options, NULL, NULL);
  size_t size;
  CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
  char* log = allocate_zeros(size + 1);
  CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
  if (size > 2) fprintf(stderr, "Build log of %s:\n%s\n", path, log);
  free(log);
  check(error, "clBuildProgram");
  return program;
}

cl_kernel create_kernel(cl_program program, const char* name) {
  cl_int error;
  cl_kernel kernel = clCreateKernel(program, name, &error);
  check(error, "clCreateKernel");
  return kernel;
}

cl_mem create_buffer(cl_context context, size_t bytes) {
  cl_int error;
  void* zeros = allocate_zeros(bytes);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, zeros, &error);
  check(error, "clCreateBuffer");
  free(zeros);
  return buffer;
}

cl_mem create_image(cl_context context, cl_channel_order order, cl_channel_type type, cl_image_desc description) {
  cl_int error;
  const cl_image_format format = {order, type};
  cl_mem image = clCreateImage(context, CL_MEM_READ_WRITE, &format, &description, NULL, &error);
  check(error, "clCreateImage");
  // An image that lies in a buffer keeps it alive.
  if (description.buffer != NULL) CHECK(clReleaseMemObject(description.buffer));
  return image;
}

double milliseconds_of(cl_event event) {
  cl_ulong start, end;
  CHECK(clWaitForEvents(1, &event));
  CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
  CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
  CHECK(clReleaseEvent(event));
  return (double)(end - start) / 1e6;
}
