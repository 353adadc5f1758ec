// transforms.json, as nerfstudio's "Data conventions" and Instant NGP have it.
#pragma once

#include "dataset/dataset.h"

char *write_nerf_transforms(const dataset *all);
