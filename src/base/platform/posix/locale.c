#include "base/platform/locale.h"

#include "base/platform/thread.h"

#include <locale.h>
#include <wctype.h>
#ifdef __APPLE__
#include <xlocale.h> // which declares towlower_l only after wctype.h
#endif

// Each lasts as long as the process, and is null if the system could not make it.
static locale_t c_locale, unicode_locale;

static void make_c_locale(void) {
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static void make_unicode_locale(void) {
    unicode_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

dio_saved_locale dio_enter_c_locale(void) {
    static dio_once once = DIO_ONCE_INIT;
    dio_call_once(&once, make_c_locale);
    return (dio_saved_locale){uselocale(c_locale)};
}

void dio_leave_c_locale(dio_saved_locale saved) {
    uselocale(saved.previous);
}

uint32_t dio_lower_case(uint32_t code_point) {
    static dio_once once = DIO_ONCE_INIT;
    if (code_point < 0x80) return code_point >= 'A' && code_point <= 'Z' ? code_point - 'A' + 'a' : code_point;
    dio_call_once(&once, make_unicode_locale);
    return unicode_locale ? (uint32_t)towlower_l((wint_t)code_point, unicode_locale) : code_point;
}
