/* Puts the hooks into the process's libraries, and takes them out again. */
#ifndef LINGER_INTERPOSE_H
#define LINGER_INTERPOSE_H

#include "hooks.h"

/* Finds the real functions. Call it once, before anything else here. */
void interpose_open(void);

/* Says whether the next scan is to put the hooks in or to take them out. */
void interpose_want(bool hooked);

/* Visits every library, or if `changed_only` is set, does so if one has been loaded since. */
void interpose_scan(bool changed_only);

/* Waits briefly for a scan that was left to another thread. Hooks must not call it. */
void interpose_await(void);

/*
 * The name of a library that releases this resource without a hook, or null. Once there is one, no
 * library has hooks for that resource.
 */
const char *interpose_unhooked(enum resource resource);

#endif
