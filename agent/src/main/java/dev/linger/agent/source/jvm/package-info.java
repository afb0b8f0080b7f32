/** Samples through the JVM's own allocation event, which the C library receives. */
package dev.linger.agent.source.jvm;
