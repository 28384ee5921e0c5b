# It is loaded into other people's programs, so it brings its own C++ library and shows them only its two entry points.
add_library(kiln-layer MODULE)
kiln_configure(kiln-layer USES journal)
target_include_directories(kiln-layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(kiln-layer PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_options(kiln-layer PRIVATE -static-libstdc++ -static-libgcc -Wl,--gc-sections -Wl,-z,nodelete
  -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(kiln-layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/kiln)
install(TARGETS kiln-layer DESTINATION lib/kiln)
