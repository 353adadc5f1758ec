// The browser build includes this in each of the renderer's sources and the canvas's, so that a program which links any
// of them also gets the renderer's shaders, and one which links none is spared their download. See wgsl/embedded.h.
#pragma once

extern const char dio_renderer_shaders[];
__attribute__((used)) static const void *const needs_renderer_shaders = dio_renderer_shaders;
