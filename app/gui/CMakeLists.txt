# The window is a library, so that tests and benchmarks can drive the real thing.
kiln_library(gui
  USES model expression files preset media display source lua binding ipc session live instrument guarded debug wiring export
    measure assist doctor journal capture profile stepping course
  LIBRARIES Qt6::Widgets Qt6::Svg ${QSCINTILLA_LIBRARY}
  # Its time is spent inside Qt, but for the few loops over pixels and points, which are in core/data.
  OPTIMISE -O0)
target_precompile_headers(kiln_gui PRIVATE ${kiln_standard_headers} <QtWidgets>)
set_target_properties(kiln_gui PROPERTIES AUTOMOC ON)
set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(kiln_gui window PREFIX /kiln BASE ${resources} FILES
  ${resources}/icons/glyphs.txt ${resources}/icons/kiln.svg ${resources}/window.qss ${resources}/new.cl
  ${resources}/convert.cl)

add_executable(kiln main.cpp)
target_link_libraries(kiln PRIVATE kiln_gui)
target_compile_definitions(kiln PRIVATE KILN_VERSION="${PROJECT_VERSION}")
install(TARGETS kiln DESTINATION bin)
