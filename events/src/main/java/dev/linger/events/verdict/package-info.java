/**
 * Decides whether an emission shows a leak. Pure functions over the model.
 *
 * <p>{@code Assessor} and the types that it returns are meant for users. The rest is internal.
 */
package dev.linger.events.verdict;
