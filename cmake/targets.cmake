# One folder is one target, made of every source under it. USES names the folders of core/ that it may include;
# tools/lint.py holds the sources to that list.
# Warnings are errors only with the compiler that Kiln is checked with, so that a newer one cannot stop a user's build.
set(checked $<AND:$<CXX_COMPILER_ID:GNU>,$<VERSION_LESS:$<CXX_COMPILER_VERSION>,13>>)
add_compile_options(-Wall -Wextra $<${checked}:-Werror> -Wno-missing-field-initializers -Wno-maybe-uninitialized)
add_compile_definitions(QT_NO_KEYWORDS)
include_directories(${PROJECT_SOURCE_DIR})
if(KILN_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=undefined -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

macro(kiln_add_folders parent)
  file(GLOB lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
  foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endmacro()

# Code that loops over pixels asks for OPTIMISE -O3. The rest gains nothing from more than -O1, which builds faster.
function(kiln_configure target)
  cmake_parse_arguments(ARG "" "OPTIMISE" "USES;LIBRARIES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM ARG_USES PREPEND kiln_)
  if(NOT ARG_OPTIMISE)
    set(ARG_OPTIMISE -O1)
  endif()
  target_sources(${target} PRIVATE ${sources})
  target_compile_options(${target} PRIVATE ${ARG_OPTIMISE})
  target_link_libraries(${target} PUBLIC ${ARG_USES} ${ARG_LIBRARIES})
endfunction()

function(kiln_library name)
  add_library(kiln_${name} STATIC)
  kiln_configure(kiln_${name} ${ARGN})
endfunction()

function(kiln_program name)
  add_executable(${name} main.cpp)
  kiln_configure(${name} ${ARGN})
  install(TARGETS ${name} DESTINATION bin)
endfunction()

# tests/NAME becomes the program test_NAME.
function(kiln_test name)
  add_executable(test_${name})
  kiln_configure(test_${name} OPTIMISE -O0 ${ARGN})
  target_link_libraries(test_${name} PRIVATE GTest::gmock GTest::gtest_main)
  target_compile_definitions(test_${name} PRIVATE KILN_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
  # Tests crash kernels on purpose, so a sanitized worker has to die of the signal as a plain one does.
  gtest_discover_tests(test_${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
    PROPERTIES TIMEOUT 600 ENVIRONMENT ASAN_OPTIONS=handle_segv=0)
endfunction()
