/**
 * The optional MXBean. JMX has to reach its interface, so this one package is exported.
 *
 * <p>Users reach it through JMX. Its Java types are internal.
 */
package dev.linger.agent.jmx;
