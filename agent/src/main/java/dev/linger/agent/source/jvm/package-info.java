/**
 * Samples through the JVM's own allocation event, which the C library receives.
 *
 * <p>A thread notices a new interval only at its next sample or its next allocation buffer (TLAB),
 * which is about 2% of the young generation. Method identifiers can outlive their classes, so the C
 * library names a frame while it is on the stack, and gives Java positions in a ring of names.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.source.jvm;
