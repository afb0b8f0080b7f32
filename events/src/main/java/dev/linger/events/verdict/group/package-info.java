/**
 * The first step: which samples and counts belong to one holder, and which holders to one finding.
 */
package dev.linger.events.verdict.group;
