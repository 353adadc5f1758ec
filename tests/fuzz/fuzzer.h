// What the fuzzers share. Each defines try_input, in which a failed assertion is a finding, as is a block left behind.
#pragma once

#include "base/macros.h"
#include "support/test.h"

// False keeps the input out of the corpus.
bool try_input(const uint8_t *bytes, size_t size);

// Whether DIORAMA_FUZZ_DRIVER asks for real devices, which are far slower than the recording back end.
bool uses_driver(void);

// Gives up the check for blocks left behind.
void keep_objects_between_inputs(void);

// Passes on a status, having checked that a failure was explained on one printable line.
dio_status explained(dio_status status);

// `status` is DIO_OK or one of the others, and is passed on.
#define expect_one_of(status, ...) check_one_of(status, DIO_LIST(dio_status, __VA_ARGS__))
dio_status check_one_of(dio_status status, const dio_status *allowed, size_t count);

// Fails unless all of the bytes may be read.
void assert_readable(const void *bytes, size_t size);

// libFuzzer's interface.
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t max_size);
