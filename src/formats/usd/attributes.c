// The values of a composed prim's attributes, and the prims that its relationships name.
#include "formats/usd/stage.h"

#include <stdio.h>

usd_attribute dio_usd_attribute(const usd_stage *stage, const usd_prim *prim, const char *name) {
    for (const usd_opinion *opinion = prim->opinions; opinion; opinion = opinion->next) {
        const usd_property *property = dio_usd_property(&stage->layers, opinion->spec, name);
        if (property && (property->has_value || property->sample_count)) return (usd_attribute){property, opinion};
    }
    return (usd_attribute){0};
}

// ---- Time ----

// The last sample that is no later than the time, or else the first.
static size_t sample_at(usd_attribute attribute, double time) {
    size_t low = 0;
    for (size_t high = count_samples(attribute); high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(time_of_sample(attribute, middle) <= time ? &low : &high) = middle;
    }
    return low;
}

usd_value dio_usd_held_value(usd_attribute attribute, double time) {
    if (count_samples(attribute)) return attribute.property->samples[sample_at(attribute, time)].value;
    return attribute.property ? attribute.property->value : (usd_value){0};
}

// The shares of two unit quaternions along the shorter arc between them (Shoemake, 1985).
static void share_arc(const usd_value *from, const usd_value *to, double shares[2]) {
    double cosine = 0;
    for (size_t i = 0; i < 4; i++) cosine += number_at(from, i) * number_at(to, i);
    double angle = acos(fmin(fabs(cosine), 1));
    for (size_t i = 0; i < 2 && angle > 1e-6; i++) shares[i] = sin(shares[i] * angle) / sin(angle);
    if (cosine < 0) shares[1] = -shares[1];
}

bool dio_usd_numbers_at(usd_attribute attribute, double time, size_t width, bool is_rotation, double *out) {
    usd_value from = dio_usd_held_value(attribute, time), to = from;
    if (!has_numbers(&from, width)) return false;
    size_t sample = sample_at(attribute, time);
    double shares[2] = {1, 0};
    if (sample + 1 < count_samples(attribute) && has_numbers(&attribute.property->samples[sample + 1].value, width)) {
        double start = time_of_sample(attribute, sample), end = time_of_sample(attribute, sample + 1);
        to = attribute.property->samples[sample + 1].value;
        shares[1] = time > start && end > start ? (time - start) / (end - start) : 0;
        shares[0] = 1 - shares[1];
        if (is_rotation) share_arc(&from, &to, shares);
    }
    for (size_t i = 0; i < width; i++)
        out[i] = shares[0] * number_at(&from, i) + (shares[1] != 0 ? shares[1] * number_at(&to, i) : 0);
    return true;
}

usd_value dio_usd_value(const usd_stage *stage, const usd_prim *prim, const char *name) {
    return dio_usd_held_value(dio_usd_attribute(stage, prim, name), stage->start);
}

double dio_usd_number(const usd_stage *stage, const usd_prim *prim, const char *name, double otherwise) {
    usd_value value = dio_usd_value(stage, prim, name);
    return has_numbers(&value, 1) && isfinite(number_at(&value, 0)) ? number_at(&value, 0) : otherwise;
}

const char *dio_usd_text(const usd_stage *stage, const usd_prim *prim, const char *name) {
    usd_value value = dio_usd_value(stage, prim, name);
    return text_at(&value, 0);
}

// ---- Targets ----

usd_targets dio_usd_targets(const usd_stage *stage, const usd_prim *prim, const char *name) {
    for (const usd_opinion *opinion = prim->opinions; opinion; opinion = opinion->next) {
        const usd_property *property = dio_usd_property(&stage->layers, opinion->spec, name);
        if (property && property->targets) return (usd_targets){property->targets, opinion->site};
    }
    return (usd_targets){0};
}

// A path outside what a site took in stays as it is.
usd_prim *dio_usd_next_target(const usd_stage *stage, usd_targets *targets) {
    if (!targets->next) return NULL;
    model_path path, moved;
    snprintf(path.text, sizeof path.text, "%s", targets->next->prim);
    targets->next = targets->next->next;
    for (const usd_site *site = targets->site; site->outer; site = site->outer) {
        size_t length = strlen(site->from);
        if (strncmp(path.text, site->from, length) != 0 || (path.text[length] && path.text[length] != '/')) continue;
        int size = snprintf(moved.text, sizeof moved.text, "%s%s", site->to, path.text + length);
        if (size < 0 || (size_t)size >= sizeof moved.text) return NULL;
        memcpy(path.text, moved.text, (size_t)size + 1);
    }
    return dio_table_get(&stage->prims, dio_hash(0, path.text, strlen(path.text)));
}

usd_prim *dio_usd_inherited_target(const usd_stage *stage, const usd_prim *prim, const char *name) {
    for (; prim; prim = prim->parent) {
        usd_targets targets = dio_usd_targets(stage, prim, name);
        if (targets.next) return dio_usd_next_target(stage, &targets);
    }
    return NULL;
}
