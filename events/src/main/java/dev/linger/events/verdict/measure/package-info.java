/** The second step: sizes over time, with their uncertainty. It knows no threshold. */
package dev.linger.events.verdict.measure;
