// Composition. A prim's opinions are first those of its own stack of layers, and then those that their arcs bring in:
// classes that it inherits, variants, references, payloads and what it specialises. A child starts from its parent's
// opinions' children, and adds the arcs of those.
//
// Lists of arcs are joined across layers, and never edited: a layer cannot delete a weaker one's reference.
#include "formats/usd/stage.h"

#include <stdio.h>

enum { DEEPEST_ARC = 64, MOST_OPINIONS = 4096 };

typedef struct opinion_list {
    usd_opinion *first, *last;
    size_t count;
} opinion_list;

static model_builder *builder_of(const usd_stage *stage) {
    return stage->layers.files->builder;
}

usd_value dio_usd_layer_fact(const usd_stage *stage, const usd_layer *layer, const char *name) {
    const usd_property *fact = dio_usd_property(&stage->layers, &layer->root, name);
    return fact ? fact->value : (usd_value){0};
}

double dio_usd_codes_per_second(const usd_stage *stage, const usd_layer *layer) {
    usd_value rate = dio_usd_layer_fact(stage, layer, "timeCodesPerSecond");
    if (!has_numbers(&rate, 1)) rate = dio_usd_layer_fact(stage, layer, "framesPerSecond");
    return has_numbers(&rate, 1) && number_at(&rate, 0) > 1e-6 && number_at(&rate, 0) < 1e12 ? number_at(&rate, 0) : 24;
}

static dio_status append(usd_stage *stage, opinion_list *list, const usd_spec *spec, const usd_site *site) {
    usd_opinion *added = NULL;
    DIO_TRY(dio_check_model_limit((double)++list->count, "opinions about one prim", MOST_OPINIONS, "fixed"));
    DIO_TRY(dio_builder_borrow(builder_of(stage), 1, sizeof *added, &added));
    *added = (usd_opinion){spec, site, NULL};
    *(list->last ? &list->last->next : &list->first) = added;
    list->last = added;
    return DIO_OK;
}

static dio_status check_depth(unsigned depth) {
    if (depth <= DEEPEST_ARC) return DIO_OK;
    return dio_fail(DIO_MODEL_INVALID, "", "the USD file's references lead in a circle, or more than %d deep",
                    DEEPEST_ARC);
}

static dio_status add_site(usd_stage *stage, usd_site site, const usd_site **out) {
    usd_site *added = NULL;
    DIO_TRY(check_depth(site.depth));
    DIO_TRY(dio_builder_borrow(builder_of(stage), 1, sizeof *added, &added));
    *added = site;
    *out = added;
    return DIO_OK;
}

static dio_status add_stack(usd_stage *stage, opinion_list *list, const usd_layer *layer, const usd_site *site,
                            unsigned depth) {
    DIO_TRY(check_depth(depth));
    DIO_TRY(append(stage, list, &layer->root, site));
    for (const usd_arc *arc = layer->root.arcs; arc; arc = arc->next) {
        const usd_layer *sublayer = NULL;
        if (arc->kind == ARC_SUBLAYER) DIO_TRY(dio_usd_open_layer(&stage->layers, layer, arc->file, &sublayer));
        if (sublayer) DIO_TRY(add_stack(stage, list, sublayer, site, depth + 1));
    }
    return DIO_OK;
}

// ---- Arcs ----

static dio_status add_children(usd_stage *stage, opinion_list *list, const usd_opinion *parents, const char *name);
static dio_status follow_arcs(usd_stage *stage, opinion_list *list, const usd_opinion *first, const usd_opinion *last);

// Adds the opinions about the prim at the site's `from`, which its ancestors' arcs may have brought there.
static dio_status add_prim_at(usd_stage *stage, opinion_list *list, const usd_site *site) {
    opinion_list ancestors = {0};
    DIO_TRY(add_stack(stage, &ancestors, site->layer, site, 0));
    for (const char *rest = site->from + 1; ancestors.first;) {
        size_t length = strcspn(rest, "/");
        char *name = NULL;
        DIO_TRY(dio_builder_borrow(builder_of(stage), length + 1, 1, &name));
        memcpy(name, rest, length);
        if (!rest[length]) return add_children(stage, list, ancestors.first, name);
        const usd_opinion *parents = ancestors.first;
        ancestors = (opinion_list){0};
        DIO_TRY(add_children(stage, &ancestors, parents, name));
        rest += length + 1;
    }
    return DIO_OK;
}

// A layer that names no default prim is taken to mean its first.
static dio_status find_default_prim(usd_stage *stage, const usd_layer *layer, const char **out) {
    usd_value named = dio_usd_layer_fact(stage, layer, "defaultPrim");
    const char *name = *text_at(&named, 0) || !layer->root.children ? text_at(&named, 0) : layer->root.children->name;
    return dio_builder_borrow_text(builder_of(stage), DIO_PATH("/%s", name + (*name == '/')), out);
}

static dio_status follow_arc(usd_stage *stage, opinion_list *list, const usd_opinion *owner, const usd_arc *arc) {
    const usd_site *outer = owner->site, *added = NULL;
    usd_site site = {outer->layer,
                     arc->path,
                     owner->spec->path,
                     outer->offset + outer->scale * arc->offset,
                     outer->scale * arc->scale,
                     outer,
                     outer->depth + 1};
    if (*arc->file) DIO_TRY(dio_usd_open_layer(&stage->layers, owner->spec->layer, arc->file, &site.layer));
    if (!site.layer) return DIO_OK;
    if (!*site.from) DIO_TRY(find_default_prim(stage, site.layer, &site.from));
    site.scale *= dio_usd_codes_per_second(stage, outer->layer) / dio_usd_codes_per_second(stage, site.layer);
    size_t before = list->count;
    DIO_TRY(add_site(stage, site, &added));
    DIO_TRY(add_prim_at(stage, list, added));
    if (list->count > before || arc->kind == ARC_INHERIT || arc->kind == ARC_SPECIALIZE) return DIO_OK;
    return dio_builder_warn(builder_of(stage), "", "<%.200s> refers to <%.200s>, which is not there", site.to,
                            site.from);
}

// The strongest opinion that selects a variant of the set decides. NULL if none does.
static const char *selection_in(const opinion_list *list, const char *set, size_t length) {
    for (const usd_opinion *opinion = list->first; opinion; opinion = opinion->next) {
        for (const usd_arc *arc = opinion->spec->arcs; arc; arc = arc->next) {
            if (arc->kind == ARC_SELECTION && strncmp(arc->file, set, length) == 0 && !arc->file[length])
                return arc->path;
        }
    }
    return NULL;
}

static dio_status add_variants(usd_stage *stage, opinion_list *list, const usd_opinion *owner) {
    for (const usd_spec *variant = owner->spec->children; variant; variant = variant->next) {
        const char *equals = *variant->name == '{' ? strchr(variant->name, '=') : NULL;
        const char *chosen =
            equals ? selection_in(list, variant->name + 1, (size_t)(equals - variant->name) - 1) : NULL;
        if (!chosen || !*chosen || strcmp(DIO_PATH("=%s}", chosen), equals) != 0) continue;
        usd_site site = *owner->site;
        const usd_site *added = NULL;
        site.depth++;
        DIO_TRY(add_site(stage, site, &added));
        DIO_TRY(append(stage, list, variant, added));
        DIO_TRY(follow_arcs(stage, list, list->last, list->last));
    }
    return DIO_OK;
}

// The opinions from `first` to `last` are of one site.
static dio_status follow_arcs(usd_stage *stage, opinion_list *list, const usd_opinion *first, const usd_opinion *last) {
    for (usd_arc_kind kind = ARC_INHERIT; kind <= ARC_SPECIALIZE; kind++) {
        for (const usd_opinion *opinion = first; opinion; opinion = opinion == last ? NULL : opinion->next) {
            if (kind == ARC_SELECTION && opinion->spec->has_variants) DIO_TRY(add_variants(stage, list, opinion));
            for (const usd_arc *arc = opinion->spec->arcs; arc && kind != ARC_SELECTION; arc = arc->next) {
                if (arc->kind == kind) DIO_TRY(follow_arc(stage, list, opinion, arc));
            }
        }
    }
    return DIO_OK;
}

static dio_status add_children(usd_stage *stage, opinion_list *list, const usd_opinion *parents, const char *name) {
    const usd_opinion *first_of_site = NULL;
    for (const usd_opinion *parent = parents; parent; parent = parent->next) {
        const usd_spec *child = dio_usd_child(&stage->layers, parent->spec, name);
        if (child) DIO_TRY(append(stage, list, child, parent->site));
        if (child && !first_of_site) first_of_site = list->last;
        if (!first_of_site || (parent->next && parent->next->site == parent->site)) continue;
        DIO_TRY(follow_arcs(stage, list, first_of_site, list->last));
        first_of_site = NULL;
    }
    return DIO_OK;
}

// ---- Prims ----

// Returns whether it is active. A class that the prim only takes opinions from does not make it one.
static bool resolve(usd_prim *prim) {
    unsigned specifier = USD_OVER, activity = USD_UNSAID;
    for (const usd_opinion *opinion = prim->opinions; opinion; opinion = opinion->next) {
        const usd_spec *spec = opinion->spec;
        bool is_borrowed_class = spec->specifier == USD_CLASS && strcmp(spec->path, opinion->site->from) == 0;
        if (!*prim->type) prim->type = spec->type;
        if (specifier == USD_OVER && !is_borrowed_class) specifier = spec->specifier;
        if (activity == USD_UNSAID) activity = spec->activity;
    }
    prim->is_concrete = specifier == USD_DEF;
    return activity != USD_INACTIVE;
}

// Leaves *out NULL if the parent has that child already, or if it is not active.
static dio_status make_child(usd_stage *stage, usd_prim *parent, const char *name, usd_prim **out) {
    size_t size = strlen(parent->path) + strlen(name) + 2;
    char *path = NULL;
    DIO_TRY(dio_builder_borrow(builder_of(stage), size, 1, &path));
    snprintf(path, size, "%s/%s", parent->path, name);
    uint64_t key = dio_hash(0, path, size - 1);
    if (dio_table_get(&stage->prims, key)) return DIO_OK;
    usd_prim *prim = NULL;
    opinion_list list = {0};
    DIO_TRY(dio_builder_borrow(builder_of(stage), 1, sizeof *prim, &prim));
    DIO_TRY(add_children(stage, &list, parent->opinions, name));
    *prim = (usd_prim){name, path, "", .opinions = list.first, .parent = parent};
    if (resolve(prim)) *out = prim;
    if (!*out) prim->opinions = NULL;
    return dio_table_put(&stage->prims, key, prim);
}

static dio_status compose_children(usd_stage *stage, usd_prim *parent, unsigned depth) {
    usd_prim **link = &parent->children;
    DIO_TRY(dio_check_model_limit(depth, "levels of prims", USD_DEEPEST_PRIM, "fixed"));
    for (const usd_opinion *opinion = parent->opinions; opinion; opinion = opinion->next) {
        for (const usd_spec *spec = opinion->spec->children; spec; spec = spec->next) {
            if (*spec->name != '{') DIO_TRY(make_child(stage, parent, spec->name, link));
            if (!*link) continue;
            DIO_TRY(compose_children(stage, *link, depth + 1));
            link = &(*link)->next;
        }
    }
    return DIO_OK;
}

dio_status dio_usd_compose(usd_stage *stage, model_bytes file) {
    const usd_site *site = NULL;
    opinion_list list = {0};
    DIO_TRY(dio_usd_read_layer(&stage->layers, "model", file, &stage->layer));
    DIO_TRY(add_site(stage, (usd_site){stage->layer, "", "", .scale = 1}, &site));
    DIO_TRY(add_stack(stage, &list, stage->layer, site, 0));
    stage->root = (usd_prim){"", "", "", true, .opinions = list.first};
    return compose_children(stage, &stage->root, 0);
}

void dio_usd_free_stage(usd_stage *stage) {
    dio_usd_free_layers(&stage->layers);
    dio_free(stage->prims.slots);
}
