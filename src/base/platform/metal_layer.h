#pragma once

// On macOS, gives an NSWindow's view a new CAMetalLayer, and returns that. NULL if there is no Metal.
void *dio_attach_metal_layer(void *cocoa_window);
