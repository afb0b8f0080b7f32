/**
 * Decides whether an emission shows a leak, in four steps that each have a package: group, measure,
 * judge and describe. All are pure functions, and no step uses a later one.
 *
 * <p>{@code Assessor} and the types that it returns are meant for users. The rest is internal.
 */
package dev.linger.events.verdict;
