kiln_library(capture USES model files journal ipc preset source inference binding session export
  LIBRARIES fmt::fmt nlohmann_json::nlohmann_json Qt6::Core)
# For OpenCL's codes of image formats. It calls no driver.
target_include_directories(kiln_capture SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
file(REAL_PATH ${OpenCL_LIBRARY} loader)
cmake_path(GET loader PARENT_PATH loader_folder)
target_compile_definitions(kiln_capture PRIVATE CL_TARGET_OPENCL_VERSION=300 KILN_LOADER_FOLDER="${loader_folder}")
add_dependencies(kiln_capture kiln-layer)
