/* ending.h - the faults stop and everyone goes home. All that is owed must then get done, and every
 * node, old or newly started, must know what the model knows. */
#pragma once

void ending_play(void);
