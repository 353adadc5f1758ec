// What Diorama's headers use of Microsoft's <math.h>.
#pragma once

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
