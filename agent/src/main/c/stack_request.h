/*
 * How a hook gets a Java stack without entering the JVM. It asks a thread of Linger's, and waits
 * for 15 ms at most. The stack of a thread in native code does not change, and the JVM can
 * read it without that thread's help. One request is open at a time.
 */
#ifndef LINGER_STACK_REQUEST_H
#define LINGER_STACK_REQUEST_H

#include <stddef.h>

#include "blocks.h"

struct stack_request {
  /* The address of the JVM's object for the thread that waits. */
  uintptr_t java_thread;
  struct block_id block;
};

/*
 * Lets hooks ask. Call it from a native method, with the address of the JVM's object for the current
 * thread and the offset of the state in it. False if this JVM keeps its threads in another way.
 */
bool stack_request_open(uintptr_t java_thread, size_t state_offset);

/* Ends the wait of stack_request_await, and keeps hooks from asking. */
void stack_request_close(void);

/* For hooks. The address of the JVM's object for the current thread, or 0 for a native thread. */
uintptr_t stack_request_java_thread(void);

/*
 * For hooks. Waits while the current thread's stack is taken, if that can be done now. Waiting
 * takes a small share of the time, and scratch memory gets only what other blocks leave of that.
 * The origin is any number that is the same for the blocks of one kind from one native caller and thread.
 */
void stack_request_ask(uintptr_t java_thread, struct block_id block, uintptr_t origin, bool is_scratch);

/* Counts an origin as new code, scratch or not, until one of its requests is answered. */
void stack_request_want(uintptr_t origin);

/* Waits for a request. False once closed. */
bool stack_request_await(struct stack_request *request);

/* Lets the thread go on. False if it has not waited until now, so that its stack may have changed. */
bool stack_request_end(const struct stack_request *request);

#endif
