// Numbers and letters that do not depend on the locale that the application has set.
#pragma once

#include <stdint.h>

// What the thread used before dio_enter_c_locale.
typedef struct dio_saved_locale {
    void *previous;
} dio_saved_locale;

// Between these two, the C library reads and prints numbers with a decimal point on this thread. They nest.
dio_saved_locale dio_enter_c_locale(void);
void dio_leave_c_locale(dio_saved_locale saved);

// The lower case of a Unicode code point. On a system that has no UTF-8 locale, only ASCII letters change.
uint32_t dio_lower_case(uint32_t code_point);
