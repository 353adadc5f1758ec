// Windows's shells leave * and ? to the program. No file there can have them in its name.
#pragma once

// Calls `found` for each path that matches, if the path's last part is such a pattern, and otherwise for the path
// itself.
void expand_wildcards(const char *path, void (*found)(const char *path, void *context), void *context);
