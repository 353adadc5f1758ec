// The allocator that tests give the library: it counts, and fails when it is told to.
#pragma once

#include <stdbool.h>
#include <stddef.h>

void use_test_allocator(void);

// How many times the library has allocated.
size_t allocations_made(void);
// The sum of the sizes that it has asked for.
size_t bytes_allocated(void);
size_t bytes_in_use(void);

// Lets `successes` more allocations through, and fails the one after them.
void fail_allocation_after(size_t successes);
// The same, but all later ones fail too.
void exhaust_memory_after(size_t successes);
// Disarms both, and says whether an allocation was reached.
bool stop_failing_allocations(void);

// Fails any allocation that would have more than this in use. SIZE_MAX lifts the cap.
void cap_memory(size_t bytes);
