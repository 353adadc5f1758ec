// A compiler's errors in a hook, in the words of the hook's author.
#pragma once

#include "render/core/hook.h"

// Raises the thread's last error again, with a path and a fix that suit a hook, and returns its status.
dio_status dio_explain_hook_error(const dio_hook_source *hook);
