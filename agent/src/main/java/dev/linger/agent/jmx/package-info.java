/** The optional MXBean. JMX has to reach its interface, so this one package is exported. */
package dev.linger.agent.jmx;
