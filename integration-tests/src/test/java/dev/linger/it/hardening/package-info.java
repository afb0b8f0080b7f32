/** Shows that the agent never harms its host: on any JVM, beside other agents and under faults. */
package dev.linger.it.hardening;
