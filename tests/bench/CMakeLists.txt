add_executable(kiln-bench main.cpp)
kiln_configure(kiln-bench USES user LIBRARIES OpenCL::Hpp)
target_compile_definitions(kiln-bench PRIVATE KILN_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
