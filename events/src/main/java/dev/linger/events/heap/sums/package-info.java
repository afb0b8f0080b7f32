/** Turns the shapes of a walk into holders and explanations. Internal: not meant for users. */
@NullMarked
package dev.linger.events.heap.sums;

import org.jspecify.annotations.NullMarked;
