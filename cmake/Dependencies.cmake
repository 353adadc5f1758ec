# The libraries that everything above diorama::scene needs. environment.yml names their versions.

find_package(PkgConfig REQUIRED)
pkg_check_modules(ImageCodecs REQUIRED IMPORTED_TARGET GLOBAL libpng libjpeg libwebp libwebpmux libzstd libdeflate)
pkg_check_modules(Jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(FreeType REQUIRED IMPORTED_TARGET GLOBAL freetype2>=24.0.18) # which is FreeType 2.11
find_package(draco REQUIRED CONFIG GLOBAL)
find_package(OpenEXR 3.2 REQUIRED CONFIG GLOBAL)
find_package(meshoptimizer QUIET CONFIG GLOBAL)
if(NOT meshoptimizer_FOUND) # a build by hand has no package
  find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
  find_path(MESHOPTIMIZER_INCLUDE_DIR meshoptimizer.h REQUIRED)
  add_library(meshoptimizer::meshoptimizer UNKNOWN IMPORTED GLOBAL)
  set_target_properties(meshoptimizer::meshoptimizer PROPERTIES IMPORTED_LOCATION ${MESHOPTIMIZER_LIBRARY}
                        INTERFACE_INCLUDE_DIRECTORIES ${MESHOPTIMIZER_INCLUDE_DIR})
endif()

# wgpu-native ships neither a CMake package nor a pkg-config file.
find_library(WGPU_LIBRARY wgpu_native REQUIRED)
find_path(WGPU_INCLUDE_DIR wgpu.h PATH_SUFFIXES webgpu REQUIRED)
if(WGPU_LIBRARY MATCHES "\\.so$")
  # It has no SONAME, so a program that was linked by its path would look for it only there.
  add_library(wgpu::native SHARED IMPORTED GLOBAL)
  set_target_properties(wgpu::native PROPERTIES IMPORTED_NO_SONAME TRUE)
else()
  add_library(wgpu::native UNKNOWN IMPORTED GLOBAL)
endif()
set_target_properties(wgpu::native PROPERTIES IMPORTED_LOCATION ${WGPU_LIBRARY}
                                              INTERFACE_INCLUDE_DIRECTORIES ${WGPU_INCLUDE_DIR})

# Links imported targets privately. An installation has no such targets, so their files are noted for it in the
# property DIO_DEPENDENCY_FILES.
function(dio_link_dependencies target)
  foreach(dependency IN LISTS ARGN)
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:${dependency}>)
    if(dependency MATCHES "^PkgConfig::")
      get_target_property(files ${dependency} INTERFACE_LINK_LIBRARIES)
    else()
      get_target_property(files ${dependency} LOCATION)
    endif()
    set_property(TARGET ${target} APPEND PROPERTY DIO_DEPENDENCY_FILES ${files})
  endforeach()
endfunction()
