/**
 * What a search needs from a source of objects, which is a running JVM or a heap dump. Internal:
 * not meant for users.
 */
@NullMarked
package dev.linger.events.heap;

import org.jspecify.annotations.NullMarked;
