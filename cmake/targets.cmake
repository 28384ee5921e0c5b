# One folder is one target, made of every source under it. USES names the folders of core/ that it may include;
# tools/lint.py holds the sources to that list.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-maybe-uninitialized)
if(KILN_WERROR)
  add_compile_options(-Werror)
endif()
# Qt asks for -fPIC. A precompiled header serves only code with its own flags, so everything gets it.
add_compile_options(-fPIC)
add_compile_definitions(QT_NO_KEYWORDS)
include_directories(${PROJECT_SOURCE_DIR})
if(KILN_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=undefined -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

macro(kiln_add_folders parent)
  file(GLOB_RECURSE lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
  list(FILTER lists EXCLUDE REGEX "/tests/support/")
  foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endmacro()

# Most of a compiler's time goes into library headers. So the sources of each folder are compiled as one unit, which
# reads those headers once. Names in their unnamed namespaces must therefore differ within a folder.
function(kiln_add_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  list(FILTER sources EXCLUDE REGEX "/fixtures/")
  # A library may have a program beside it.
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL "EXECUTABLE")
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  endif()
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME unit)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# Code that loops over pixels asks for OPTIMISE -O3. The rest gains nothing from more than -O1, which builds faster.
function(kiln_configure target)
  cmake_parse_arguments(ARG "" "OPTIMISE" "USES;LIBRARIES" ${ARGN})
  list(TRANSFORM ARG_USES PREPEND kiln_)
  if(NOT ARG_OPTIMISE)
    set(ARG_OPTIMISE -O1)
  endif()
  kiln_add_sources(${target})
  target_compile_options(${target} PRIVATE ${ARG_OPTIMISE})
  target_link_libraries(${target} PUBLIC ${ARG_USES} ${ARG_LIBRARIES})
endfunction()

function(kiln_library name)
  add_library(kiln_${name} STATIC)
  kiln_configure(kiln_${name} ${ARGN})
endfunction()

function(kiln_program name)
  add_executable(${name})
  kiln_configure(${name} ${ARGN})
  install(TARGETS ${name} DESTINATION bin)
endfunction()

# The folder becomes the program test_NAME, and each of its tests runs in a process of its own.
# With SHARED_PROCESS the caller registers the program itself, so that its tests can share warm helpers.
function(kiln_test name)
  cmake_parse_arguments(ARG "SHARED_PROCESS" "" "" ${ARGN})
  add_executable(test_${name})
  kiln_configure(test_${name} OPTIMISE -O0 ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(test_${name} PRIVATE kiln_support)
  target_precompile_headers(test_${name} REUSE_FROM kiln_support)
  if(NOT ARG_SHARED_PROCESS)
    # Tests crash kernels on purpose, so a sanitized worker has to die of the signal as a plain one does.
    gtest_discover_tests(test_${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
      PROPERTIES TIMEOUT 600 ENVIRONMENT ASAN_OPTIONS=handle_segv=0)
  endif()
endfunction()

# A file of Python's unittest, for expected values that NumPy works out. It finds kiln-cli on its path.
function(kiln_python_test name file)
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:$<TARGET_FILE_DIR:kiln-cli>)
endfunction()

# The standard headers that nearly every source reads, for the targets that precompile theirs.
set(kiln_standard_headers
  <algorithm> <chrono> <filesystem> <functional> <future> <list> <map> <memory> <optional> <ranges> <set> <sstream>
  <stop_token> <string> <variant> <vector>)
