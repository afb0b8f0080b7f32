/** Decides whether an emission shows a leak. Pure functions over the model. */
package dev.linger.events.verdict;
