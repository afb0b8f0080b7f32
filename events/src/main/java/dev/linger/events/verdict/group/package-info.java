/**
 * The first step: which samples and counts belong to one holder, and which holders to one finding.
 *
 * <p>Growing holders are one finding if:
 *
 * <ul>
 *   <li>they hold the same objects, as the maps of a Micrometer registry do;
 *   <li>no search counts one's memory, and earlier objects of its main stack died in the other,
 *       which has none now;
 *   <li>one lies inside the other, or they are the same field, or the two ends of one list;
 *   <li>the same stack fills them, or makes their class loaders;
 *   <li>they began to grow at the same moment, after a rest, while the application was already at
 *       work;
 *   <li>one has descriptors or classes, and the method that makes those makes most of the other;
 *   <li>one is below the floor, and they are fields of one object, one method fills them, or they
 *       gain the same number of entries.
 * </ul>
 *
 * <p>Among holders that gain at least half as much as any, a collection leads, and then the first
 * by name. A bare root leads only if it gains three times as much as any field.
 */
package dev.linger.events.verdict.group;
