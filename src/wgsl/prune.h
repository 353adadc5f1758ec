// Removes the branches that constants rule out. A driver would too, but Mesa first inlines every call in them, and the
// renderer's variants turn most of their code off in this way.
#pragma once

#include "wgsl/link.h"

// A copy of the linked text with spaces in place of such branches of built-in modules, so every offset stays as it
// was. An author's own code is left whole, for the compiler to find the mistakes in all of it. Release with dio_free,
// also after a failure.
dio_status dio_wgsl_prune(const dio_wgsl_linked *linked, char **out);
