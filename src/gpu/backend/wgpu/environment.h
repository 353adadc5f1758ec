#pragma once

// Loads the lavapipe that lies beside wgpu-native, if there is one, and keeps it loaded. Returns why it could not be
// loaded, or else NULL. Call it before each Vulkan instance.
const char *dio_wgpu_load_lavapipe(void);
