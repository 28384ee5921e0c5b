#include "app/layer/stand_ins.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "app/layer/commands.h"
#include "app/layer/headers.h"

namespace kiln::layer {
namespace {

using ProgramHandle = std::unique_ptr<_cl_program, decltype(cl_icd_dispatch::clReleaseProgram)>;
using KernelHandle = std::unique_ptr<_cl_kernel, decltype(cl_icd_dispatch::clReleaseKernel)>;

// "local float*" for each argument, or nothing where the driver does not tell.
using Signature = std::vector<std::string>;

Signature signatureOf(cl_kernel kernel) {
  Signature signature(infoOf<cl_uint>(driver().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
  for (cl_uint i = 0; i < signature.size(); ++i) {
    const auto space = infoOf<cl_kernel_arg_address_qualifier>(driver().clGetKernelArgInfo, kernel, i,
                                                               CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    signature[i] = textOf(driver().clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME);
    // A constant buffer is passed as a global one is, so either may stand for the other.
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) signature[i].insert(0, "local ");
  }
  return signature;
}

// Empty if they agree.
std::string differenceBetween(const Signature& own, const Signature& other) {
  if (own.size() != other.size())
    return "it has " + std::to_string(other.size()) + " arguments, and the program's has " + std::to_string(own.size());
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (!own[i].empty() && own[i] != other[i])
      return "its argument " + std::to_string(i + 1) + " is " + other[i] + ", and the program's is " + own[i];
  }
  return "";
}

class Builder {
public:
  Builder(cl_context context, cl_device_id device) : context_(context), device_(device) {}

  // Null if it fails.
  ProgramHandle build(const journal::ProgramSource& source) {
    const HostCommand timed("build a replacement");
    if (source.size() == 1 && source[0].givenHeaders.empty()) {
      ProgramHandle program = programOf(source[0].text);
      const cl_int status =
          driver().clBuildProgram(program.get(), 1, &device_, optionsOf(source[0]).c_str(), nullptr, nullptr);
      return checked(std::move(program), status);
    }
    std::vector<ProgramHandle> parts;
    std::vector<cl_program> handles;
    for (const journal::SourceUnit& unit : source) {
      handles.push_back(parts.emplace_back(compile(unit)).get());
      if (handles.back() == nullptr) return adopted(nullptr);
    }
    cl_int status = CL_SUCCESS;
    cl_program linked =
        driver().clLinkProgram(context_, 1, &device_, "", handles.size(), handles.data(), nullptr, nullptr, &status);
    return checked(adopted(linked), status);
  }

  const std::string& log() const { return log_; }

private:
  static ProgramHandle adopted(cl_program program) { return {program, driver().clReleaseProgram}; }
  static std::string optionsOf(const journal::SourceUnit& unit) { return unit.options + " -cl-kernel-arg-info"; }

  ProgramHandle programOf(const std::string& text) const {
    const char* start = text.c_str();
    return adopted(driver().clCreateProgramWithSource(context_, 1, &start, nullptr, nullptr));
  }

  ProgramHandle checked(ProgramHandle program, cl_int status) {
    if (status == CL_SUCCESS) return program;
    log_ = program ? textOf(driver().clGetProgramBuildInfo, program.get(), device_, CL_PROGRAM_BUILD_LOG) : "";
    return adopted(nullptr);
  }

  ProgramHandle compile(const journal::SourceUnit& unit) {
    std::vector<ProgramHandle> headers;
    std::vector<cl_program> handles;
    std::vector<const char*> names;
    for (const auto& [name, text] : unit.givenHeaders) {
      handles.push_back(headers.emplace_back(programOf(text)).get());
      names.push_back(name.c_str());
    }
    ProgramHandle program = programOf(unit.text);
    const cl_int status = driver().clCompileProgram(program.get(), 1, &device_, optionsOf(unit).c_str(), handles.size(),
                                                    names.empty() ? nullptr : handles.data(),
                                                    names.empty() ? nullptr : names.data(), nullptr, nullptr);
    return checked(std::move(program), status);
  }

  cl_context context_;
  cl_device_id device_;
  std::string log_;
};

KernelHandle kernelIn(const ProgramHandle& program, const std::string& name) {
  return {program ? driver().clCreateKernel(program.get(), name.c_str(), nullptr) : nullptr, driver().clReleaseKernel};
}

// Some drivers tell the types only of a program that was built to that end.
Signature ownSignatureOf(cl_kernel kernel, const KernelFacts& facts, Builder builder) {
  Signature told = signatureOf(kernel);
  if (told.empty() || !told[0].empty() || facts.program->source.empty()) return told;
  const KernelHandle rebuilt = kernelIn(builder.build(facts.program->source), facts.name);
  return rebuilt ? signatureOf(rebuilt.get()) : told;
}

// For a linked program, the new text may be the kernel's own part, or all of them.
std::vector<journal::ProgramSource> waysToBuild(const std::string& text, const KernelFacts& facts) {
  journal::ProgramSource all = facts.program->source;
  if (all.empty()) all.push_back({.options = facts.program->options});
  const auto namesIt = [&](const journal::SourceUnit& unit) { return unit.text.find(facts.name) != std::string::npos; };
  journal::SourceUnit& own = std::ranges::any_of(all, namesIt) ? *std::ranges::find_if(all, namesIt) : all[0];
  own.text = text;
  addHeaders(own);
  if (all.size() == 1) return {all};
  return {all, {own}};
}

std::shared_ptr<const StandIn> build(const journal::Replacement& replacement, cl_kernel kernel,
                                     const KernelFacts& facts, cl_device_id device) {
  Builder builder(infoOf<cl_context>(driver().clGetKernelInfo, kernel, CL_KERNEL_CONTEXT), device);
  for (const journal::ProgramSource& source : waysToBuild(replacement.text, facts)) {
    ProgramHandle program = builder.build(source);
    if (!program) continue;
    const KernelHandle other = kernelIn(program, facts.name);
    const std::string difference =
        other ? differenceBetween(ownSignatureOf(kernel, facts, builder), signatureOf(other.get()))
              : "it has no kernel of that name";
    if (difference.empty()) return std::make_shared<StandIn>(replacement, source, program.release());
    remark({journal::Happening::ReplacementDiffers, facts.name, difference, replacement.version});
    return nullptr;
  }
  remark({journal::Happening::ReplacementDoesNotBuild, facts.name, builder.log(), replacement.version});
  return nullptr;
}

struct Sent {
  int changes = 0;  // the spool's count when it was looked for
  std::optional<journal::Replacement> replacement;
};

struct Tried {
  int version = 0;
  std::shared_ptr<const StandIn> lastGood;
};

struct StandIns {
  std::mutex mutex;
  std::map<std::string, Sent> sent;
  std::map<std::string, journal::SourceKey> firstReplaced;  // by kernel
  std::map<std::tuple<std::shared_ptr<const BuiltProgram>, std::string, cl_device_id>, Tried> tried;
};

bool isStale(const journal::Replacement& replacement) {
  return std::ranges::any_of(replacement.stamps,
                             [](const auto& file) { return journal::stampOf(file.first) != file.second; });
}

// If a file has just changed, Kiln is about to send it.
void refresh(Sent& sent, const std::string& kernel) {
  using namespace std::chrono_literals;
  const auto end = std::chrono::steady_clock::now() + 2s;
  while (true) {
    const int changes = spool().counters().changes;
    if (changes != sent.changes) sent = {changes, spool().replacementOf(kernel)};
    if (!sent.replacement || !isStale(*sent.replacement)) return;
    if (std::chrono::steady_clock::now() > end) return sent.replacement->stamps.clear();
    std::this_thread::sleep_for(5ms);
  }
}

}  // namespace

std::shared_ptr<const StandIn> standInFor(cl_kernel kernel, const KernelFacts& facts, cl_device_id device) {
  if (spool().counters().changes == 0) return nullptr;
  auto& standIns = lasting<StandIns>();
  const std::scoped_lock lock(standIns.mutex);
  Sent& sent = standIns.sent[facts.name];
  refresh(sent, facts.name);
  if (!sent.replacement) return nullptr;
  Tried& tried = standIns.tried[{facts.program, facts.name, device}];
  if (std::exchange(tried.version, sent.replacement->version) == sent.replacement->version) return tried.lastGood;
  // A file that cannot be read has no text, and Kiln has said so.
  if (sent.replacement->text.empty()) return tried.lastGood;
  const journal::SourceKey own = journal::keyOf(facts.program->source);
  if (sent.replacement->onlyFor != 0 && sent.replacement->onlyFor != own) return tried.lastGood;
  const std::shared_ptr<const StandIn> built = build(*sent.replacement, kernel, facts, device);
  if (!built) return tried.lastGood;
  const bool isAnotherText = standIns.firstReplaced.try_emplace(facts.name, own).first->second != own;
  if (isAnotherText && sent.replacement->onlyFor == 0)
    remark({journal::Happening::ReplacesSeveral, facts.name, "", sent.replacement->version});
  return tried.lastGood = built;
}

}  // namespace kiln::layer
