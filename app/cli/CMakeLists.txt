kiln_program(kiln-cli USES model files preset media display source binding ipc session instrument guarded debug measure
  export doctor capture profile stepping LIBRARIES CLI11::CLI11 OPTIMISE -O0)
target_compile_definitions(kiln-cli PRIVATE KILN_VERSION="${PROJECT_VERSION}")
