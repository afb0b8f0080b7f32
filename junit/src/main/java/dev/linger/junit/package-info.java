/**
 * Leak assertions for tests. Start at {@link dev.linger.junit.LeakAssertions} or {@link
 * dev.linger.junit.DoesNotLeak}. Uses only the agent's public API and the analyzer.
 */
package dev.linger.junit;
