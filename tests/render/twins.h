// For settings that must not change the picture: the stage's scene is drawn with and without, into a pair of these.
#pragma once

#include "stage.h"

enum { TWIN_WIDTH = 150, TWIN_HEIGHT = 70 };

typedef struct twin {
    dio_target target;
    dio_texture ids;
} twin;

twin make_twin(void);

// Every pixel has the same surface, instance and colour, and the pictures are not empty.
void assert_twins_agree(twin a, twin b);

// A perspective camera of the twins' shape.
void use_twin_lens(dio_depth_range range);
