# Every library is a Debian 12 package; ./dev lists them.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(toml11 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(TIFF REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets Svg Test)
find_package(PkgConfig REQUIRED)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)

# QScintilla ships no CMake package, and Clang's insists on tools that Kiln does not need.
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
set(KILN_LLVM_ROOT /usr/lib/llvm-15 CACHE PATH "Where Clang 15's headers and libraries are")
find_library(CLANG_LIBRARY clang-cpp PATHS ${KILN_LLVM_ROOT}/lib NO_DEFAULT_PATH REQUIRED)
find_library(LLVM_LIBRARY LLVM PATHS ${KILN_LLVM_ROOT}/lib NO_DEFAULT_PATH REQUIRED)
add_library(Clang::Cpp INTERFACE IMPORTED)
target_include_directories(Clang::Cpp INTERFACE ${KILN_LLVM_ROOT}/include)
target_link_libraries(Clang::Cpp INTERFACE ${CLANG_LIBRARY} ${LLVM_LIBRARY})

add_library(OpenCL::Hpp INTERFACE IMPORTED)
target_link_libraries(OpenCL::Hpp INTERFACE OpenCL::OpenCL)
target_compile_definitions(OpenCL::Hpp INTERFACE
  CL_HPP_ENABLE_EXCEPTIONS CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)

if(KILN_TESTS)
  find_package(GTest REQUIRED)
  find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
  include(GoogleTest)
endif()
