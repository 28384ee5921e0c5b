# Finds every library, and names all that are missing in one message. On Debian and Ubuntu, ./dev installs them.
set(missing "")
macro(kiln_require found description)
  if(NOT ${found})
    string(APPEND missing "\n  ${description}")
  endif()
endmacro()

find_package(Threads REQUIRED)

find_package(Qt6 6.4 QUIET COMPONENTS Core Gui Widgets Svg Test)
kiln_require(Qt6_FOUND "Qt 6.4 or later, with Widgets, Svg and Test (qt6-base-dev, qt6-svg-dev)")
# QScintilla ships no CMake package.
find_library(QSCINTILLA_LIBRARY NAMES qscintilla2_qt6 qscintilla2-qt6)
kiln_require(QSCINTILLA_LIBRARY "QScintilla for Qt 6 (libqscintilla2-qt6-dev)")

include(cmake/clang.cmake)
kiln_require(CLANG_VERSION "Clang 19 or later: libclang-cpp, libLLVM and their headers (libclang-cpp19-dev, \
libclang-19-dev, llvm-19-dev). Name an unusual prefix with -DKILN_LLVM_ROOT=DIR")

find_package(OpenCL QUIET)
kiln_require(OpenCL_FOUND "the OpenCL loader and headers (ocl-icd-opencl-dev)")
find_file(OPENCL_HPP_HEADER CL/opencl.hpp)
kiln_require(OPENCL_HPP_HEADER "OpenCL-CLHPP (opencl-clhpp-headers)")

find_package(tomlplusplus 3.3 QUIET)
kiln_require(tomlplusplus_FOUND "toml++ 3.3 or later (libtomlplusplus-dev)")
find_package(nlohmann_json QUIET)
kiln_require(nlohmann_json_FOUND "nlohmann/json (nlohmann-json3-dev)")
find_package(CLI11 QUIET)
kiln_require(CLI11_FOUND "CLI11 (libcli11-dev)")
find_package(fmt QUIET)
kiln_require(fmt_FOUND "fmt (libfmt-dev)")
find_package(OpenEXR QUIET)
kiln_require(OpenEXR_FOUND "OpenEXR 3 (libopenexr-dev)")
find_package(TIFF QUIET)
kiln_require(TIFF_FOUND "libtiff (libtiff-dev)")
# Debian's CMake files for libzip demand its command-line tools, which Kiln does not need.
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(LIBZIP QUIET IMPORTED_TARGET libzip)
  # Built as C++, its errors are exceptions, which run the destructors of the calls that they leave.
  # Include lua.h and its kin, never lua.hpp: that asks for C linkage, which this build lacks on Debian 13.
  pkg_check_modules(LUA QUIET IMPORTED_TARGET lua5.4-c++)
  pkg_check_modules(KISSFFT QUIET IMPORTED_TARGET kissfft-float)
endif()
kiln_require(LIBZIP_FOUND "libzip (libzip-dev), and pkg-config (pkgconf)")
kiln_require(LUA_FOUND "Lua 5.4, built as C++ (liblua5.4-dev)")
kiln_require(KISSFFT_FOUND "KissFFT (libkissfft-dev)")
find_library(CSV_LIBRARY csv)
kiln_require(CSV_LIBRARY "libcsv (libcsv-dev)")

if(KILN_TESTS)
  find_package(GTest QUIET)
  kiln_require(GTest_FOUND "GoogleTest and GoogleMock (libgtest-dev, libgmock-dev), or -DKILN_TESTS=OFF")
  find_library(RAPIDCHECK_LIBRARY rapidcheck)
  kiln_require(RAPIDCHECK_LIBRARY "RapidCheck (librapidcheck-dev), or -DKILN_TESTS=OFF")
  include(GoogleTest)
endif()

if(missing)
  message(FATAL_ERROR "Kiln cannot be built without these. Debian's packages are in brackets.${missing}\n")
endif()

add_library(OpenCL::Hpp INTERFACE IMPORTED)
target_link_libraries(OpenCL::Hpp INTERFACE OpenCL::OpenCL)
target_compile_definitions(OpenCL::Hpp INTERFACE
  CL_HPP_ENABLE_EXCEPTIONS CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
