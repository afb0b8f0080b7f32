/** Starts JVMs under the agent, and sends commands to running ones. Knows nothing of reports. */
package dev.linger.analyzer.process;
