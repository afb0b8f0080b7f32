/** The second step: sizes over time, with their uncertainty. */
package dev.linger.events.verdict.measure;
