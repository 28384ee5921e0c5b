#include "app/layer/layer.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <set>

#include "app/layer/commands.h"
#include "app/layer/kernels.h"
#include "app/layer/launches.h"
#include "app/layer/memories.h"
#include "app/layer/programs.h"
#include "app/layer/transfers.h"

namespace kiln::layer {
namespace {

struct Layer {
  cl_icd_dispatch driver{};
  cl_icd_dispatch own{};
  std::optional<journal::Spool> spool;
  std::mutex mutex;
  std::set<std::tuple<journal::Happening, std::string, int>> remarked;
};

}  // namespace

const cl_icd_dispatch& driver() { return lasting<Layer>().driver; }
const journal::Spool& spool() { return *lasting<Layer>().spool; }

void remark(const journal::Remark& remark) {
  auto& layer = lasting<Layer>();
  const std::scoped_lock lock(layer.mutex);
  if (layer.remarked.emplace(remark.what, remark.kernel, remark.version).second) spool().append(remark);
}

}  // namespace kiln::layer

cl_int CL_API_CALL clGetLayerInfo(cl_layer_info name, size_t size, void* value, size_t* sizeNeeded) {
  constexpr cl_layer_api_version kVersion = CL_LAYER_API_VERSION_100;
  if (name != CL_LAYER_API_VERSION || (value != nullptr && size < sizeof(kVersion))) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, &kVersion, sizeof(kVersion));
  if (sizeNeeded != nullptr) *sizeNeeded = sizeof(kVersion);
  return CL_SUCCESS;
}

cl_int CL_API_CALL clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* ownEntries,
                               const cl_icd_dispatch** own) {
  using namespace kiln::layer;
  constexpr std::size_t kEntryBytes = sizeof(target->clFinish);
  auto& layer = lasting<Layer>();
  const char* folder = std::getenv(kiln::journal::kSpoolVariable);
  // A second loader in the process would send its calls through the first one's drivers.
  if (folder == nullptr || layer.spool) return CL_INVALID_OPERATION;
  layer.spool = kiln::journal::Spool::open(folder);
  if (!layer.spool) return CL_INVALID_OPERATION;

  const std::size_t bytes = std::min(entries * kEntryBytes, sizeof(cl_icd_dispatch));
  std::memcpy(&layer.driver, target, bytes);
  layer.own = layer.driver;
  for (const auto hook : {hookPrograms, hookMemories, hookKernels, hookQueues, hookTransfers, hookLaunches})
    hook(layer.own);
  *ownEntries = bytes / kEntryBytes;
  *own = &layer.own;
  return CL_SUCCESS;
}
