/** What all steps of the verdict use: its constants, and sums, names and units. */
package dev.linger.events.verdict.common;
