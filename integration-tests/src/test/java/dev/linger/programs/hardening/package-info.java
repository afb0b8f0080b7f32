/** Programs that treat the agent as badly as real hosts do. Each runs in a child JVM. */
package dev.linger.programs.hardening;
