#include "scene/classes.h"

#include "failure.h"

#include <stdlib.h>

typedef struct numbering {
    json_t *numbers; // by name
    json_t *names;   // by number, in digits
    json_int_t greatest;
} numbering;

static const char *name_of_number(const numbering *all, double number) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", number);
    return json_string_value(json_object_get(all->names, digits));
}

// Without a name, it is called by its number.
static bool add_class(numbering *all, const char *name, double number) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", number);
    if (!name) name = digits;
    if (number < 1 || number > INT32_MAX || number != floor(number)) {
        return fail("the number of a class must be a whole one from 1 on");
    }
    if (json_object_get(all->numbers, name) || name_of_number(all, number)) {
        return fail("two classes have the name \"%s\" or the number %s", name, digits);
    }
    json_object_set_new(all->numbers, name, json_integer((json_int_t)number));
    json_object_set_new(all->names, digits, json_string(name));
    if (number > (double)all->greatest) all->greatest = (json_int_t)number;
    return true;
}

static bool add_listed(numbering *all, json_t *listed) {
    const char *name;
    json_t *number;
    json_object_foreach(listed, name, number) {
        if (!add_class(all, name, json_number_value(number))) return false;
    }
    size_t count = 0;
    for (; (name = json_string_value(json_array_get(listed, count))); count++) {
        if (!add_class(all, name, (double)count + 1)) return false;
    }
    return json_is_object(listed) || (json_is_array(listed) && count == json_array_size(listed)) ||
           fail("\"classes\" must be an array of names, or an object that gives each name its number");
}

// Where no classes are listed, one that is new takes its own number, or the next.
static bool classify(numbering *all, const json_t *value, bool may_add, composed_scene *scene, scene_object *object) {
    const double number = json_number_value(value);
    const char *name = json_is_number(value) ? name_of_number(all, number) : json_string_value(value);
    if (!json_is_number(value) && !json_string_length(value)) return fail("\"class\" must be a name or a number");
    if (!name || !json_object_get(all->numbers, name)) {
        if (!may_add) return fail("its class%s%s is not in \"classes\"", name ? " " : "", name ? name : "");
        if (!add_class(all, name, name ? (double)all->greatest + 1 : number)) return false;
    }
    set_class(scene, name ? name : name_of_number(all, number), object);
    return true;
}

// Numbers go first, so that no name takes one of them.
static bool classify_all(numbering *all, const json_t *values, bool may_add, composed_scene *scene) {
    for (int takes_numbers = 1; takes_numbers >= 0; takes_numbers--) {
        for (size_t i = 0; i < scene->object_count; i++) {
            const json_t *value = json_array_get(values, i);
            if (json_is_null(value) || json_is_number(value) != takes_numbers) continue;
            if (!classify(all, value, may_add, scene, &scene->objects[i]))
                return fail("objects[%zu]: %s", i, failure_text());
        }
    }
    return true;
}

// Each object's "class", or null. If none has one, each has the name of its model's file.
static json_t *class_values(const json_t *objects) {
    json_t *values = must(json_array());
    bool has_any = false;
    for (size_t i = 0; i < json_array_size(objects); i++)
        has_any |= json_object_get(json_array_get(objects, i), "class") != NULL;
    for (size_t i = 0; i < json_array_size(objects); i++) {
        json_t *keys = json_array_get(objects, i), *own = json_object_get(keys, "class");
        char *stem = stem_of(json_string_value(json_object_get(keys, "model")));
        json_array_append_new(values, !has_any ? json_text(stem) : own ? json_incref(own) : json_null());
        free(stem);
    }
    return values;
}

bool read_classes(json_t *listed, const json_t *objects, composed_scene *scene) {
    numbering all = {scene->classes = must(json_object()), must(json_object()), 0};
    json_t *values = class_values(objects);
    const bool read = (!listed || add_listed(&all, listed)) && classify_all(&all, values, !listed, scene);
    json_decref(values);
    json_decref(all.names);
    return read;
}
