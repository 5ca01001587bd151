/* mishaps.h - what goes wrong between calls to the store, and what an operator does about it. */
#pragma once

void mishaps_start(void);
void mishaps_strike(void);

/* Restores an emptied store, resumes a halted one, and starts the nodes that are down. */
void mishaps_mend(void);
