kiln_program(kiln-analyzer USES analysis assembly cuda guard ipc mistakes tracing)
# Clang's libraries may lie outside the usual folders.
set_target_properties(kiln-analyzer PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
