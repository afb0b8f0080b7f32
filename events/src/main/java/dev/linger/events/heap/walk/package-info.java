/**
 * Walks a heap from its roots, and counts the objects by the shapes of their paths. Internal: not
 * meant for users.
 */
@NullMarked
package dev.linger.events.heap.walk;

import org.jspecify.annotations.NullMarked;
