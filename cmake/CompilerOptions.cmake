# Language level, warnings and sanitizers for every target of the project.

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_C_FLAGS_RELEASE "-O2")
  set(CMAKE_CXX_FLAGS_RELEASE "-O2")
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(WIN32)
  # The last is for DIO_API. The shared library is linked from the static ones' objects.
  add_compile_definitions(_WIN32_WINNT=0x0A00 _CRT_SECURE_NO_WARNINGS
                          $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,STATIC_LIBRARY>:DIO_BUILDING_LIBRARY>)
else()
  add_compile_definitions(_XOPEN_SOURCE=700 $<$<PLATFORM_ID:Darwin>:_DARWIN_C_SOURCE>)
endif()

# Contraction is off so that a result does not depend on which multiplications a compiler chose to fuse.
set(options -Wall -Wextra -Wconversion -Wshadow -Wvla -ffp-contract=off -fno-math-errno)
if(CMAKE_C_COMPILER_ID MATCHES Clang) # An enumerator is C's plain name for a number.
  list(APPEND options -Wno-enum-float-conversion -Wno-enum-enum-conversion)
endif()
if(MINGW) # whose isfinite() names the function for float, whatever it is given
  list(APPEND options -Wno-float-conversion)
elseif(CMAKE_C_COMPILER_ID STREQUAL MSVC)
  message(FATAL_ERROR "Diorama's sources use vector extensions that MSVC lacks. Build them with clang-cl (-T ClangCL), or "
                      "link the package for Windows. Your own code may use MSVC either way.")
elseif(MSVC) # clang-cl, to which -Wall means every warning that there is
  list(TRANSFORM options PREPEND /clang:)
  list(APPEND options /utf-8)
endif()
list(APPEND options $<$<BOOL:${DIORAMA_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${options}>" $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)

if(WIN32) # the stack that a program has elsewhere
  add_link_options($<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack$<COMMA>8388608>)
endif()

# On Windows, the manifest gives a program its arguments in UTF-8.
function(dio_add_program target)
  add_executable(${target} ${ARGN})
  if(WIN32)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/assets/program.$<IF:$<BOOL:${MSVC}>,manifest,rc>)
  endif()
endfunction()

if(EMSCRIPTEN)
  set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
  add_compile_options(-msimd128)
  # emcc takes longer to start than clang takes to compile most files, so clang is called as emcc would call it.
  if(NOT DIORAMA_CLANG_COMMAND)
    execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/em-config LLVM_ROOT OUTPUT_VARIABLE llvm
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${CMAKE_C_COMPILER} --cflags -Wno-version-check OUTPUT_VARIABLE flags
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(DIORAMA_CLANG_COMMAND "\"${llvm}/clang\" ${flags}" CACHE INTERNAL "")
  endif()
  string(REPLACE <CMAKE_C_COMPILER> ${DIORAMA_CLANG_COMMAND} CMAKE_C_COMPILE_OBJECT ${CMAKE_C_COMPILE_OBJECT})
endif()

if(DIORAMA_SANITIZE)
  add_compile_options(-fsanitize=${DIORAMA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -Og -g1)
  add_link_options(-fsanitize=${DIORAMA_SANITIZE})
  if(DIORAMA_SANITIZE MATCHES address)
    add_library(keep_libraries OBJECT ${PROJECT_SOURCE_DIR}/tests/support/keep_libraries.c)
    link_libraries($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:keep_libraries>)
  endif()
endif()
