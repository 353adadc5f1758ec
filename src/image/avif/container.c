// A box is a size, a type of four letters, and a body that may be more boxes. "meta" describes items: "pitm" names the
// picture, "iloc" says where each item's bytes are, "iprp" gives items properties, and "iref" ties alpha to its colour.
#include "image/avif/container.h"

#include <string.h>

enum { MOST_PROPERTIES = 256 };

// A big-endian number from the front. Past the end there are zeros.
static uint64_t take(avif_range *from, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) value = value << 8 | (i < from->size ? from->bytes[i] : 0);
    size = DIO_MIN(size, from->size);
    if (size) from->bytes += size, from->size -= size;
    return value;
}

// The body of the next box, whose type goes to *out_type; that is NULL if there is none.
static avif_range take_box(avif_range *from, const uint8_t **out_type) {
    avif_range rest = *from;
    uint64_t size = take(&rest, 4);
    *out_type = rest.size >= 4 ? rest.bytes : NULL;
    take(&rest, 4);
    size = size == 1 ? take(&rest, 8) : size ? size : from->size;
    size_t header = from->size - rest.size;
    if (size < header || size > from->size) *out_type = NULL;
    *from = *out_type ? (avif_range){from->bytes + size, from->size - (size_t)size} : (avif_range){0};
    return *out_type ? (avif_range){rest.bytes, (size_t)size - header} : (avif_range){0};
}

static bool is(const uint8_t *type, const char *name) {
    return type && memcmp(type, name, 4) == 0;
}

static avif_range find_box(avif_range within, const char *name) {
    while (within.size) {
        const uint8_t *type = NULL;
        avif_range body = take_box(&within, &type);
        if (is(type, name)) return body;
    }
    return (avif_range){0};
}

// A full box starts with a version and flags.
static unsigned take_version(avif_range *body) {
    return (unsigned)(take(body, 4) >> 24);
}

// Empty unless the item is in one piece, as every encoder writes it.
static avif_range locate(const dio_encoded *file, avif_range meta, uint64_t item) {
    avif_range list = find_box(meta, "iloc");
    unsigned version = take_version(&list), sizes = (unsigned)take(&list, 2);
    size_t id_size = version < 2 ? 2 : 4, offset_size = sizes >> 12, length_size = sizes >> 8 & 15,
           index_size = version ? sizes & 15 : 0;
    for (uint64_t left = take(&list, id_size); left && list.size && length_size; left--) {
        uint64_t id = take(&list, id_size), method = version ? take(&list, 2) & 15 : 0;
        take(&list, 2);
        uint64_t offset = take(&list, sizes >> 4 & 15), pieces = take(&list, 2), length = 0;
        for (uint64_t piece = 0; piece < pieces && list.size; piece++) {
            take(&list, index_size);
            offset += take(&list, offset_size);
            length = take(&list, length_size);
        }
        avif_range whole = method ? find_box(meta, "idat") : (avif_range){file->bytes, file->size};
        if (id == item && pieces == 1 && length && offset <= whole.size && length <= whole.size - offset)
            return (avif_range){whole.bytes + offset, (size_t)length};
    }
    return (avif_range){0};
}

// The first property of that type which the item has, and whose body starts so.
static avif_range find_property(avif_range meta, uint64_t item, const char *name, const char *start,
                                size_t start_size) {
    avif_range both = find_box(meta, "iprp"), all = find_box(both, "ipco"), links = find_box(both, "ipma"),
               fitting[MOST_PROPERTIES] = {0};
    for (size_t i = 1; i < MOST_PROPERTIES && all.size; i++) {
        const uint8_t *type = NULL;
        avif_range body = take_box(&all, &type);
        if (is(type, name) && body.size > start_size && memcmp(body.bytes, start, start_size) == 0) fitting[i] = body;
    }
    uint64_t head = take(&links, 4);
    for (uint64_t left = take(&links, 4); left && links.size; left--) {
        uint64_t id = take(&links, head >> 24 ? 4 : 2);
        for (uint64_t count = take(&links, 1); count; count--) {
            uint64_t index = head & 1 ? take(&links, 2) & 0x7fff : take(&links, 1) & 0x7f;
            if (id == item && index < MOST_PROPERTIES && fitting[index].size) return fitting[index];
        }
    }
    return (avif_range){0};
}

static void read_references(const dio_encoded *file, avif_range meta, uint64_t primary, avif_picture *out,
                            bool *out_is_grid) {
    enum { MOST_ALPHAS_TRIED = 8 };
    static const char alpha[] = "\0\0\0\0urn:mpeg:mpegB:cicp:systems:auxiliary:alpha";
    avif_range references = find_box(meta, "iref");
    size_t id_size = take_version(&references) ? 4 : 2;
    for (size_t tried = 0; references.size && tried < MOST_ALPHAS_TRIED;) {
        const uint8_t *type = NULL;
        avif_range body = take_box(&references, &type);
        uint64_t from = take(&body, id_size);
        take(&body, 2);
        *out_is_grid |= is(type, "dimg") && from == primary;
        out->is_premultiplied |= is(type, "prem") && from == primary;
        if (!is(type, "auxl") || take(&body, id_size) != primary) continue;
        if (find_property(meta, from, "auxC", alpha, sizeof alpha - 1).size) out->alpha = locate(file, meta, from);
        tried++;
    }
}

dio_status dio_avif_read_boxes(const dio_encoded *file, avif_picture *out) {
    avif_range meta = find_box((avif_range){file->bytes, file->size}, "meta");
    take_version(&meta);
    avif_range named = find_box(meta, "pitm");
    if (!named.size) return dio_damaged(file, "it names no picture");
    size_t id_size = take_version(&named) ? 4 : 2;
    uint64_t primary = take(&named, id_size);
    bool is_grid = false;
    *out = (avif_picture){.color = locate(file, meta, primary)};
    read_references(file, meta, primary, out, &is_grid);
    if (is_grid) return dio_unsupported_feature(file, "a grid of tiles");
    if (!out->color.size) return dio_cut_short(file);

    avif_range extent = find_property(meta, primary, "ispe", "", 0),
               color = find_property(meta, primary, "colr", "nclx", 4);
    take_version(&extent);
    out->width = (uint32_t)take(&extent, 4);
    out->height = (uint32_t)take(&extent, 4);
    out->has_matrix = color.size > 0;
    take(&color, 8); // "nclx", the primaries and the curve
    out->matrix = (uint32_t)take(&color, 2);
    out->is_full_range = take(&color, 1) >> 7;
    return DIO_OK;
}
