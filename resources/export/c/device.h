// What every OpenCL program does in the same way. Public domain (CC0 1.0).
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "support.h"

// Ends the program, naming the call and the error, unless the call succeeded.
#define CHECK(call) check(call, #call)
void check(cl_int error, const char* what);

cl_device_id choose_device(Options options);

// Prints whatever the compiler has to say.
cl_program build_program(cl_context context, cl_device_id device, const char* path, const char* options);

cl_kernel create_kernel(cl_program program, const char* name);
// All zeros.
cl_mem create_buffer(cl_context context, size_t bytes);
cl_mem create_image(cl_context context, cl_channel_order order, cl_channel_type type, cl_image_desc description);

// Waits for a command, releases its event, and tells how long the device took.
double milliseconds_of(cl_event event);
