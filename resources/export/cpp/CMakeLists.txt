cmake_minimum_required(VERSION 3.18)
project(main LANGUAGES CXX)

find_package(OpenCL REQUIRED)

add_executable(main main.cpp support.cpp)
target_compile_features(main PRIVATE cxx_std_20)
target_link_libraries(main PRIVATE OpenCL::OpenCL $<$<BOOL:${UNIX}>:m>)

# Tells the program where its kernels and data are, so that it runs from any folder.
file(CONFIGURE OUTPUT project_folder.h CONTENT "#define PROJECT_FOLDER \"@PROJECT_SOURCE_DIR@\"\n" @ONLY ESCAPE_QUOTES)
target_include_directories(main PRIVATE "${PROJECT_BINARY_DIR}")
