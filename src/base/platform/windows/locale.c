#include "base/platform/locale.h"

#include "base/platform/windows/system.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

typedef struct earlier_locale {
    int scope; // the thread's own, or the process's
    char name[];
} earlier_locale;

dio_saved_locale dio_enter_c_locale(void) {
    const char *name = setlocale(LC_ALL, NULL);
    earlier_locale *earlier = name && strcmp(name, "C") != 0 ? malloc(sizeof *earlier + strlen(name) + 1) : NULL;
    if (!earlier) return (dio_saved_locale){NULL};
    memcpy(earlier->name, name, strlen(name) + 1);
    earlier->scope = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    setlocale(LC_ALL, "C");
    return (dio_saved_locale){earlier};
}

void dio_leave_c_locale(dio_saved_locale saved) {
    earlier_locale *earlier = saved.previous;
    if (!earlier) return;
    setlocale(LC_ALL, earlier->name);
    _configthreadlocale(earlier->scope);
    free(earlier);
}

uint32_t dio_lower_case(uint32_t code_point) {
    wchar_t given = (wchar_t)code_point, lower = given;
    if (code_point > 0xFFFF) return code_point;
    LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_LOWERCASE, &given, 1, &lower, 1, NULL, NULL, 0);
    return lower;
}
