kiln_library(cuda USES model files analysis LIBRARIES fmt::fmt OPTIMISE -O0)
target_compile_options(kiln_cuda PRIVATE -Wno-nonnull)

# These stand in for CUDA's toolkit.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/resources/cuda ${PROJECT_SOURCE_DIR}/resources/cuda/*)
foreach(name ${headers})
  configure_file(${PROJECT_SOURCE_DIR}/resources/cuda/${name} ${PROJECT_BINARY_DIR}/share/kiln/cuda/${name} COPYONLY)
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/cuda DESTINATION share/kiln)
