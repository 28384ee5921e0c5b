kiln_library(measure USES model expression files display layout source binding ipc session
  LIBRARIES fmt::fmt nlohmann_json::nlohmann_json Qt6::Core)
