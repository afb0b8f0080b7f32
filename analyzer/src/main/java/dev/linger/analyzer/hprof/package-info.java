/**
 * Finds the records of an HPROF file, without holding any of them on the heap. Internal: not meant
 * for users.
 */
@NullMarked
package dev.linger.analyzer.hprof;

import org.jspecify.annotations.NullMarked;
