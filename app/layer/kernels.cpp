#include "app/layer/kernels.h"

#include <cstring>

#include "app/layer/memories.h"

namespace kiln::layer {
namespace {

using Kernels = Known<cl_kernel, std::shared_ptr<KernelFacts>>;

template <class Pointer>
Pointer pointerIn(const std::string& bytes) {
  Pointer pointer = nullptr;
  if (bytes.size() == sizeof(Pointer)) std::memcpy(static_cast<void*>(&pointer), bytes.data(), sizeof(Pointer));
  return pointer;
}

void noteKernel(cl_kernel kernel, cl_program program) {
  if (kernel == nullptr) return;
  KernelFacts facts{textOf(driver().clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME), builtProgramOf(program)};
  facts.arguments.resize(infoOf<cl_uint>(driver().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
  lasting<Kernels>().set(kernel, std::make_shared<KernelFacts>(std::move(facts)));
}

cl_kernel CL_API_CALL createKernel(cl_program program, const char* name, cl_int* status) {
  cl_kernel kernel = driver().clCreateKernel(program, name, status);
  noteKernel(kernel, program);
  return kernel;
}

cl_int CL_API_CALL createKernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  cl_uint made = 0;
  const cl_int status = driver().clCreateKernelsInProgram(program, room, kernels, &made);
  if (status != CL_SUCCESS) return status;
  if (count != nullptr) *count = made;
  for (cl_uint i = 0; kernels != nullptr && i < made; ++i) noteKernel(kernels[i], program);
  return status;
}

cl_kernel CL_API_CALL cloneKernel(cl_kernel original, cl_int* status) {
  cl_kernel clone = driver().clCloneKernel(original, status);
  if (const std::shared_ptr<KernelFacts> facts = factsOfKernel(original))
    lasting<Kernels>().set(clone, std::make_shared<KernelFacts>(*facts));
  return clone;
}

cl_int CL_API_CALL releaseKernel(cl_kernel kernel) {
  if (infoOf<cl_uint>(driver().clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT) == 1)
    lasting<Kernels>().forget(kernel);
  return driver().clReleaseKernel(kernel);
}

void noteArgument(cl_kernel kernel, cl_uint index, KernelArgument argument) {
  const std::shared_ptr<KernelFacts> facts = factsOfKernel(kernel);
  if (facts && index < facts->arguments.size()) facts->arguments[index] = std::move(argument);
}

cl_int CL_API_CALL setArgument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const cl_int status = driver().clSetKernelArg(kernel, index, size, value);
  if (status != CL_SUCCESS) return status;
  KernelArgument argument{{journal::Passed::Nothing, size}};
  if (value != nullptr)
    argument.passed = {journal::Passed::Bytes, size, std::string(static_cast<const char*>(value), size)};
  const std::string& bytes = argument.passed.bytes;
  if (sizeOfMemory(pointerIn<cl_mem>(bytes))) {
    argument.passed.passed = journal::Passed::Memory;
    argument.memory = pointerIn<cl_mem>(bytes);
  } else if (const std::optional<journal::Sampler> sampler = samplerAt(pointerIn<cl_sampler>(bytes))) {
    argument.passed.passed = journal::Passed::Sampler;
    argument.passed.sampler = *sampler;
  }
  noteArgument(kernel, index, std::move(argument));
  return status;
}

cl_int CL_API_CALL setSharedPointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  const cl_int status = driver().clSetKernelArgSVMPointer(kernel, index, pointer);
  const std::string bytes(reinterpret_cast<const char*>(&pointer), sizeof(pointer));
  if (status == CL_SUCCESS) noteArgument(kernel, index, {.passed = {.bytes = bytes}, .isSharedPointer = true});
  return status;
}

cl_int CL_API_CALL setExecutionInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void* value) {
  const std::shared_ptr<KernelFacts> facts = factsOfKernel(kernel);
  if (facts && name == CL_KERNEL_EXEC_INFO_SVM_PTRS) facts->followsSharedPointers = true;
  return driver().clSetKernelExecInfo(kernel, name, size, value);
}

}  // namespace

std::shared_ptr<KernelFacts> factsOfKernel(cl_kernel kernel) {
  return lasting<Kernels>().find(kernel).value_or(nullptr);
}

cl_int passArguments(const KernelFacts& facts, cl_kernel kernel) {
  if (facts.followsSharedPointers) return CL_INVALID_OPERATION;
  for (cl_uint i = 0; i < facts.arguments.size(); ++i) {
    const journal::Argument& passed = facts.arguments[i].passed;
    const char* value = passed.passed == journal::Passed::Nothing ? nullptr : passed.bytes.data();
    const cl_int status = facts.arguments[i].isSharedPointer
                              ? driver().clSetKernelArgSVMPointer(kernel, i, pointerIn<const char*>(passed.bytes))
                              : driver().clSetKernelArg(kernel, i, passed.size, value);
    if (status != CL_SUCCESS) return status;
  }
  return CL_SUCCESS;
}

void hookKernels(cl_icd_dispatch& own) {
  own.clCreateKernel = createKernel;
  own.clCreateKernelsInProgram = createKernels;
  own.clCloneKernel = cloneKernel;
  own.clReleaseKernel = releaseKernel;
  own.clSetKernelArg = setArgument;
  own.clSetKernelArgSVMPointer = setSharedPointer;
  own.clSetKernelExecInfo = setExecutionInfo;
}

}  // namespace kiln::layer
