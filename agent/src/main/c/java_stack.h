/* The Java stacks of sampled blocks, which StackTaker takes while their hooks wait. */
#ifndef LINGER_JAVA_STACK_H
#define LINGER_JAVA_STACK_H

#include "blocks.h"

enum { JAVA_STACK_FRAMES = 64 };

/* Writes a block's frames as in frames.h, and gives their number, which is 0 if it has none. */
int java_stack_of(struct block_id block, uint32_t frames[JAVA_STACK_FRAMES]);

#endif
