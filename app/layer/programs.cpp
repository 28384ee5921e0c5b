#include "app/layer/programs.h"

#include <algorithm>
#include <cstring>

#include "app/layer/commands.h"
#include "app/layer/headers.h"

namespace kiln::layer {
namespace {

struct ProgramFacts {
  std::optional<std::string> text;  // if it was made from source
  std::shared_ptr<const BuiltProgram> built = std::make_shared<BuiltProgram>();
};

using Programs = Known<cl_program, ProgramFacts>;
using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);

ProgramFacts factsOf(cl_program program) { return lasting<Programs>().find(program).value_or(ProgramFacts()); }

std::string asText(const char* words) { return words != nullptr ? words : ""; }

std::string pathForBinary(const unsigned char* binary, std::size_t size) {
  const std::size_t hash = std::hash<std::string_view>()({reinterpret_cast<const char*>(binary), size});
  return spool().orders().knownBinaries + "/" + std::to_string(hash) + "-" + std::to_string(size);
}

cl_program CL_API_CALL createFromSource(cl_context context, cl_uint count, const char** strings, const size_t* lengths,
                                        cl_int* status) {
  cl_program program = driver().clCreateProgramWithSource(context, count, strings, lengths, status);
  std::string text;
  for (cl_uint i = 0; program != nullptr && i < count; ++i) {
    // Some programs count the closing zero in.
    const bool hasLength = lengths != nullptr && lengths[i] != 0;
    text.append(strings[i], hasLength ? strnlen(strings[i], lengths[i]) : std::strlen(strings[i]));
  }
  lasting<Programs>().set(program, {text});
  return program;
}

cl_program CL_API_CALL createFromBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                        const size_t* sizes, const unsigned char** binaries, cl_int* statuses,
                                        cl_int* status) {
  std::optional<journal::ProgramSource> source;
  if (count > 0 && sizes != nullptr && binaries != nullptr && binaries[0] != nullptr)
    source = journal::decodeSource(journal::bytesOf(pathForBinary(binaries[0], sizes[0])).value_or(""));
  if (!source && spool().orders().refusesBinaries) {
    if (statuses != nullptr) std::fill_n(statuses, count, CL_INVALID_BINARY);
    if (status != nullptr) *status = CL_INVALID_BINARY;
    return nullptr;
  }
  cl_program program = driver().clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, status);
  lasting<Programs>().set(
      program, {.built = std::make_shared<BuiltProgram>(BuiltProgram{source.value_or(journal::ProgramSource())})});
  return program;
}

cl_program CL_API_CALL createFromIntermediate(cl_context context, const void* code, size_t size, cl_int* status) {
  cl_program program = driver().clCreateProgramWithIL(context, code, size, status);
  lasting<Programs>().forget(program);
  return program;
}

// Before the driver is called, since the program's callback may make the kernels.
void noteBuild(cl_program program, const char* options, std::map<std::string, std::string> givenHeaders = {}) {
  ProgramFacts facts = factsOf(program);
  BuiltProgram built{facts.built->source, asText(options)};
  if (facts.text) {
    built.source = {{.text = *facts.text, .options = built.options, .givenHeaders = std::move(givenHeaders)}};
    addHeaders(built.source[0]);
  }
  facts.built = std::make_shared<BuiltProgram>(std::move(built));
  lasting<Programs>().set(program, facts);
}

cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                         BuildCallback done, void* data) {
  noteBuild(program, options);
  const HostCommand timed("build");
  return driver().clBuildProgram(program, count, devices, options, done, data);
}

cl_int CL_API_CALL compile(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                           cl_uint headerCount, const cl_program* headers, const char** names, BuildCallback done,
                           void* data) {
  std::map<std::string, std::string> given;
  for (cl_uint i = 0; i < headerCount && headers != nullptr && names != nullptr; ++i)
    given.emplace(asText(names[i]), factsOf(headers[i]).text.value_or(""));
  noteBuild(program, options, given);
  const HostCommand timed("compile");
  return driver().clCompileProgram(program, count, devices, options, headerCount, headers, names, done, data);
}

cl_program CL_API_CALL linkParts(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                                 cl_uint partCount, const cl_program* parts, BuildCallback done, void* data,
                                 cl_int* status) {
  BuiltProgram built{.options = asText(options)};
  for (cl_uint i = 0; i < partCount && parts != nullptr; ++i) {
    const std::shared_ptr<const BuiltProgram> part = builtProgramOf(parts[i]);
    if (part->source.empty()) {
      built.source.clear();
      break;
    }
    built.source.insert(built.source.end(), part->source.begin(), part->source.end());
  }
  const HostCommand timed("link");
  cl_program program = driver().clLinkProgram(context, count, devices, options, partCount, parts, done, data, status);
  lasting<Programs>().set(program, {.built = std::make_shared<BuiltProgram>(std::move(built))});
  return program;
}

// A program that asks for its binaries means to load them later, in this run or in another.
cl_int CL_API_CALL askAboutProgram(cl_program program, cl_program_info name, size_t size, void* value,
                                   size_t* sizeNeeded) {
  const cl_int status = driver().clGetProgramInfo(program, name, size, value, sizeNeeded);
  if (status != CL_SUCCESS || name != CL_PROGRAM_BINARIES || value == nullptr) return status;
  const std::shared_ptr<const BuiltProgram> built = builtProgramOf(program);
  std::vector<std::size_t> sizes(infoOf<cl_uint>(driver().clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES));
  driver().clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(std::size_t), sizes.data(),
                            nullptr);
  for (std::size_t i = 0; i < sizes.size() && !built->source.empty(); ++i) {
    const unsigned char* binary = static_cast<unsigned char**>(value)[i];
    if (binary != nullptr && sizes[i] > 0)
      journal::store(pathForBinary(binary, sizes[i]), journal::encode(built->source));
  }
  return status;
}

cl_int CL_API_CALL releaseProgram(cl_program program) {
  if (infoOf<cl_uint>(driver().clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT) == 1)
    lasting<Programs>().forget(program);
  return driver().clReleaseProgram(program);
}

}  // namespace

std::shared_ptr<const BuiltProgram> builtProgramOf(cl_program program) { return factsOf(program).built; }

void hookPrograms(cl_icd_dispatch& own) {
  own.clCreateProgramWithSource = createFromSource;
  own.clCreateProgramWithBinary = createFromBinary;
  own.clCreateProgramWithIL = createFromIntermediate;
  own.clBuildProgram = build;
  own.clCompileProgram = compile;
  own.clLinkProgram = linkParts;
  own.clGetProgramInfo = askAboutProgram;
  own.clReleaseProgram = releaseProgram;
}

}  // namespace kiln::layer
