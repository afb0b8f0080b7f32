/** The third step: what a series shows, and what follows from that. */
package dev.linger.events.verdict.judge;
