/**
 * Starts JVMs under the agent, and sends commands to running ones. Knows nothing of reports.
 *
 * <p>Internal: users run the commands of {@code linger.jar}.
 */
package dev.linger.analyzer.process;
