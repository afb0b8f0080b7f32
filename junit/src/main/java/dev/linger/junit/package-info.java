/**
 * Leak assertions for tests. Start at {@link dev.linger.junit.LeakAssertions} or {@link
 * dev.linger.junit.DoesNotLeak}. Uses only the agent's public API and the analyzer.
 *
 * <p>This package is meant for users.
 */
package dev.linger.junit;
