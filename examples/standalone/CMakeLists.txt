# Programs that need nothing else from the checkout. Copy this folder to start a project on an installed Diorama.
cmake_minimum_required(VERSION 3.25)
project(DioramaExamples LANGUAGES C)

if(NOT TARGET diorama::diorama)
  find_package(diorama REQUIRED)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE diorama::window)

add_executable(thumbnails thumbnails.c)
target_link_libraries(thumbnails PRIVATE diorama::diorama)
