add_executable(kiln-bench)
kiln_configure(kiln-bench USES user measure guarded profile LIBRARIES OpenCL::Hpp nlohmann_json::nlohmann_json)
target_compile_definitions(kiln-bench PRIVATE KILN_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
