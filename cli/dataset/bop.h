// The files of one scene, as "Format of BOP datasets" in the BOP toolkit has them. Each lists every object that has a
// class, also where it does not show, so that its place in the list is the second number in the names of its masks.
#pragma once

#include "dataset/dataset.h"

char *write_bop_cameras(const dataset *all);
char *write_bop_poses(const dataset *all);
char *write_bop_visibility(const dataset *all);
