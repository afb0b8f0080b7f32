/**
 * Walks a heap from its roots, and counts the objects by the shapes of their paths. Internal: not
 * meant for users.
 *
 * <p>The walk goes breadth first, and postpones up to 4,096 large arrays, and long recursive
 * structures. Those then take turns of a million objects, so that a huge holder cannot use up the
 * time of a small one. An array is visited in slices that are spread evenly over it, so that the
 * rest can be estimated when time runs out. A consumer can unlink the node of a queue that the walk
 * has reached, so it enters each linked queue a second time.
 */
@NullMarked
package dev.linger.events.heap.walk;

import org.jspecify.annotations.NullMarked;
