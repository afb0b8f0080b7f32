/** What a report says, as values: JVMs, their leaks and sites, and differences. Does no I/O. */
package dev.linger.analyzer.model;
