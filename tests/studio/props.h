// Small models of boxes and sheets, made one at a time, and what the tests ask of their pictures.
#pragma once

#include "support/gpu.h"

#include <diorama/viewer.h>

// Materials, as glTF's JSON with single quotes. NULL is none.
#define RED "{'pbrMetallicRoughness':{'baseColorFactor':[0.8,0.05,0.05,1],'metallicFactor':0}}"
#define MATTE(grey)                                                                                     \
    "{'pbrMetallicRoughness':{'baseColorFactor':[" #grey "," #grey "," #grey ",1],'metallicFactor':0}," \
    "'extensions':{'KHR_materials_specular':{'specularFactor':0}}}"

// Starts a primitive, into which the shapes go until the next.
void begin_part(const char *material);

void add_box(dio_vec3 center, dio_vec3 size);
// The parallelogram with these half sides, which faces along their cross product.
void add_sheet(dio_vec3 center, dio_vec3 across, dio_vec3 along);
// A square that faces +Y, in `cells` by `cells` pieces.
void add_floor(float height, float width, int cells);

// These two change all that has been added.
void reverse_winding(void);
void reverse_normals(void);

// Loads all the parts as mesh 0 of node 0, and starts afresh. `nodes` and `members` continue the array of nodes and the
// file's top level, each after a comma. Accessors 0 and 1 are the keys of an animation: the times 0 and 2, and the
// translations (0, 0, 0) and (4, 0, 0).
dio_model finish_model(const char *nodes, const char *members);

#define SLIDE                                                                                                  \
    ",'animations':[{'samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,'target':{'node':0,'path':'" \
    "translation'}}]}]"
// A sun that shines along -Z, as a node and as the members that go with it.
#define SUN_NODE ",{'extensions':{'KHR_lights_punctual':{'light':0}}}"
#define SUN(lux) ",'extensions':{'KHR_lights_punctual':{'lights':[{'type':'directional','intensity':" #lux "}]}}"

// The unit cube about the origin.
void add_cube(void);
dio_model make_cube(const char *material);

// 32 by 32 with one sample and no ambient occlusion. The second sees x and y from -1 to 1, from +Z.
dio_shot quick_shot(void);
dio_shot front_shot(void);

// One for the whole program.
dio_studio test_studio(void);

enum { MOST_PIXELS = 64 * 64 };

typedef struct photo {
    dio_rgba pixels[MOST_PIXELS]; // of the first output, with bytes from 0 to 1
    dio_capture_info info;
    dio_shot_view view;
} photo;

// Waits for the capture, and destroys it.
photo finish_capture(dio_capture capture, dio_shot_output output);
// The shot's first view. It destroys the model.
photo photograph(dio_model model, const dio_shot *shot);

dio_rgba middle_of(const photo *picture);
double mean_difference(const photo *a, const photo *b);
