/** Maps the model to and from flat JFR events, and commits those to running recordings. */
package dev.linger.events.jfr;
