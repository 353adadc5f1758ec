#pragma once

// Seconds on a clock that never goes back, from an arbitrary start.
double dio_now(void);

// Returns once dio_now() has reached `moment`.
void dio_sleep_until(double moment);
