#include "dataset/coco.h"

#include "dataset/pinhole.h"

#include <stdlib.h>

// ---- Masks ----
//
// A mask is the lengths of its runs, down the columns, starting with one of zeros. From the fourth on, each is stored
// as its difference from the one two before.

typedef struct run_encoder {
    text_buffer text;
    int64_t start;     // of the run that is open
    int64_t before[2]; // the lengths of the last two
    size_t count;
} run_encoder;

// In two's complement, five bits to a character from the lowest on. A sixth bit says that more follow.
static void put_number(int64_t number, text_buffer *out) {
    for (bool has_more = true; has_more;) {
        const int bits = (int)((uint64_t)number & 31);
        number = (number - bits) / 32;
        has_more = number != (bits & 16 ? -1 : 0);
        text_push(out, (char)('0' + bits + (has_more ? 32 : 0)));
    }
}

static void end_run(run_encoder *mask, size_t at) {
    const int64_t length = (int64_t)at - mask->start;
    put_number(length - (mask->count > 2 ? mask->before[mask->count % 2] : 0), &mask->text);
    mask->before[mask->count++ % 2] = length;
    mask->start = (int64_t)at;
}

void encode_coco_masks(const uint32_t *ids, size_t object_count, picture_record *record) {
    const size_t width = record->view.width, height = record->view.height;
    run_encoder *masks = must(calloc(object_count + 1, sizeof *masks));
    uint32_t current = 0;
    for (size_t at = 0; at < width * height; at++) {
        const uint32_t id = ids[at % height * width + at / height];
        if (id == current) continue;
        if (current) end_run(&masks[current - 1], at);
        if (id) end_run(&masks[id - 1], at);
        current = id;
    }
    record->masks = must(json_array());
    for (size_t i = 0; i < object_count; i++) {
        if (masks[i].count) end_run(&masks[i], width * height);
        json_array_append_new(record->masks, json_text(masks[i].text.chars));
        free(masks[i].text.chars);
    }
    free(masks);
}

// ---- The file ----

// An object that does not show has none. Their ids start from 1, since the evaluation takes 0 for no match.
static void annotate_picture(const dataset *all, uint32_t index, json_t *annotations) {
    const picture_record *picture = &all->pictures[index];
    for (size_t i = 0; i < all->scene->object_count; i++) {
        const scene_object *object = &all->scene->objects[i];
        const dio_object_truth *seen = &picture->objects[i];
        if (!object->class_name || !seen->visible_pixels) continue;
        // clang-format off
        json_array_append_new(annotations, json_pack("{sI si si s{s[ii] sO} sI so si si}",
            "id", (json_int_t)json_array_size(annotations) + 1,
            "image_id", (int)index,
            "category_id", (int)object->class_id,
            "segmentation",
                "size", (int)picture->view.height, (int)picture->view.width,
                "counts", json_array_get(picture->masks, i),
            "area", (json_int_t)seen->visible_pixels,
            "bbox", json_box(seen->visible_box),
            "iscrowd", 0,
            "object_id", (int)seen->id));
        // clang-format on
    }
}

static json_t *list_categories(const composed_scene *scene) {
    json_t *categories = must(json_array()), *number;
    const char *name;
    json_object_foreach(scene->classes, name, number) {
        json_array_append_new(
            categories, json_pack("{sI ss ss}", "id", json_integer_value(number), "name", name, "supercategory", name));
    }
    return categories;
}

char *write_coco_annotations(const dataset *all) {
    json_t *images = must(json_array()), *annotations = must(json_array());
    for (uint32_t i = 0; i < all->count; i++) {
        const picture_record *picture = &all->pictures[i];
        json_array_append_new(images,
                              json_pack("{si so si si}", "id", (int)i, "file_name", json_text(picture->file), "width",
                                        (int)picture->view.width, "height", (int)picture->view.height));
        annotate_picture(all, i, annotations);
    }
    return json_into_line(json_pack("{s{ss} s[] so so so}", "info", "description", "Rendered by Diorama", "licenses",
                                    "categories", list_categories(all->scene), "images", images, "annotations",
                                    annotations));
}
