kiln_library(assist USES model files source lua ipc session)

configure_file(${PROJECT_SOURCE_DIR}/resources/help/built_ins.txt ${PROJECT_BINARY_DIR}/share/kiln/help/built_ins.txt COPYONLY)
install(FILES ${PROJECT_SOURCE_DIR}/resources/help/built_ins.txt DESTINATION share/kiln/help)
