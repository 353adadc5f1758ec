// Gathers one window's events between polls. GLFW delivers every window's whenever any is polled.
#pragma once

#include "base/arena.h"
#include "base/memory.h"
#include "window/glfw.h"

#include <diorama/window.h>

// What a dio_input points to.
typedef struct dio_event_strings {
    char text[256];
    DIO_ARRAY(const char *) files;
    dio_arena arena;
} dio_event_strings;

// Starts zeroed, and stays where it is.
typedef struct dio_events {
    dio_input gathered;
    dio_event_strings gathering, reported;
    double x, y; // of the pointer. While it is locked they have no bounds, and soon outgrow float.
    bool knows_pointer, is_locked;
} dio_events;

void dio_events_listen(dio_events *events, GLFWwindow *window);
void dio_events_lock_pointer(dio_events *events, GLFWwindow *window, bool locked);
// Everything since the last call, but for the sizes.
dio_input dio_events_take(dio_events *events);
void dio_events_free(dio_events *events);
