kiln_library(media USES model files ipc display LIBRARIES Qt6::Gui OpenEXR::OpenEXR TIFF::TIFF
  PkgConfig::LIBZIP PkgConfig::KISSFFT ${CSV_LIBRARY} OPTIMISE -O2)
set(images ${PROJECT_SOURCE_DIR}/resources/images)
qt_add_resources(kiln_media photographs PREFIX /kiln/images BASE ${images} OPTIONS --no-compress
  FILES ${images}/coffee.png ${images}/chelsea.png)
