#include "app/layer/memories.h"

namespace kiln::layer {
namespace {

using Memories = Known<cl_mem, std::size_t>;
using Samplers = Known<cl_sampler, journal::Sampler>;

void CL_CALLBACK forgetMemory(cl_mem memory, void* /*unused*/) { lasting<Memories>().forget(memory); }

cl_mem noted(cl_mem memory) {
  if (memory == nullptr) return memory;
  lasting<Memories>().set(memory, infoOf<std::size_t>(driver().clGetMemObjectInfo, memory, CL_MEM_SIZE));
  driver().clSetMemObjectDestructorCallback(memory, forgetMemory, nullptr);
  return memory;
}

cl_sampler noted(cl_sampler sampler) {
  const auto ask = [&](cl_sampler_info name) { return infoOf<cl_uint>(driver().clGetSamplerInfo, sampler, name); };
  if (sampler != nullptr)
    lasting<Samplers>().set(sampler, {ask(CL_SAMPLER_NORMALIZED_COORDS) != 0, ask(CL_SAMPLER_ADDRESSING_MODE),
                                      ask(CL_SAMPLER_FILTER_MODE)});
  return sampler;
}

// Stands in for each of these functions, and notes what it makes.
template <auto... kMakers>
void noteWhatIsMadeBy(cl_icd_dispatch& own) {
  const auto hook = [&]<auto kMaker>() {
    own.*kMaker = [](auto... arguments) { return noted((driver().*kMaker)(arguments...)); };
  };
  (hook.template operator()<kMakers>(), ...);
}

cl_int CL_API_CALL releaseSampler(cl_sampler sampler) {
  if (infoOf<cl_uint>(driver().clGetSamplerInfo, sampler, CL_SAMPLER_REFERENCE_COUNT) == 1)
    lasting<Samplers>().forget(sampler);
  return driver().clReleaseSampler(sampler);
}

}  // namespace

std::optional<std::size_t> sizeOfMemory(cl_mem handle) { return lasting<Memories>().find(handle); }
std::optional<journal::Sampler> samplerAt(cl_sampler handle) { return lasting<Samplers>().find(handle); }

void hookMemories(cl_icd_dispatch& own) {
  using Table = cl_icd_dispatch;
  noteWhatIsMadeBy<&Table::clCreateBuffer, &Table::clCreateBufferWithProperties, &Table::clCreateSubBuffer,
                   &Table::clCreateImage, &Table::clCreateImageWithProperties, &Table::clCreateImage2D,
                   &Table::clCreateImage3D, &Table::clCreatePipe, &Table::clCreateFromGLBuffer,
                   &Table::clCreateFromGLTexture, &Table::clCreateFromGLTexture2D, &Table::clCreateFromGLTexture3D,
                   &Table::clCreateFromGLRenderbuffer, &Table::clCreateSampler, &Table::clCreateSamplerWithProperties>(
      own);
  own.clReleaseSampler = releaseSampler;
}

}  // namespace kiln::layer
