// UTF-8, as RFC 3629 defines it.
#pragma once

#include <stddef.h>
#include <stdint.h>

// U+FFFD, which stands for bytes that are no character.
#define DIO_REPLACEMENT_CHARACTER "\xef\xbf\xbd"

// Decodes the character that starts the `size` bytes at `text`, and returns its length: 0 if they start no character.
static inline size_t dio_utf8_decode(const void *text, size_t size, uint32_t *out_code_point) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000}; // below these, a shorter form exists
    const unsigned char *bytes = text;
    unsigned lead = size ? bytes[0] : 0xff;
    size_t length = lead < 0x80 ? 1 : lead < 0xc0 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf8 ? 4 : 0;
    if (length == 0 || length > size) return 0;
    uint32_t code = length == 1 ? lead : lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    *out_code_point = code;
    return code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? 0 : length;
}
