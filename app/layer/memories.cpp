#include "app/layer/memories.h"

namespace kiln::layer {
namespace {

// A driver may tell of a memory's end only after it has given the handle to another. So each handle counts its lives.
struct MemoryFacts {
  std::size_t bytes = 0;
  int lives = 0;
};

struct Memories {
  std::mutex mutex;
  std::map<cl_mem, MemoryFacts> byHandle;
};

using Samplers = Known<cl_sampler, journal::Sampler>;

void CL_CALLBACK forgetMemory(cl_mem memory, void* /*unused*/) {
  auto& memories = lasting<Memories>();
  const std::scoped_lock lock(memories.mutex);
  if (--memories.byHandle[memory].lives <= 0) memories.byHandle.erase(memory);
}

void rememberMemory(cl_mem memory, std::size_t bytes) {
  auto& memories = lasting<Memories>();
  const std::scoped_lock lock(memories.mutex);
  MemoryFacts& facts = memories.byHandle[memory];
  facts = {bytes, facts.lives + 1};
}

cl_mem noted(cl_mem memory) {
  if (memory == nullptr) return memory;
  rememberMemory(memory, infoOf<std::size_t>(driver().clGetMemObjectInfo, memory, CL_MEM_SIZE));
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

std::optional<std::size_t> sizeOfMemory(cl_mem handle) {
  auto& memories = lasting<Memories>();
  const std::scoped_lock lock(memories.mutex);
  const auto found = memories.byHandle.find(handle);
  return found == memories.byHandle.end() ? std::nullopt : std::optional(found->second.bytes);
}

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
