/**
 * Gives the objects, roots and threads of a heap dump to the search. Internal: not meant for users.
 */
@NullMarked
package dev.linger.analyzer.dump;

import org.jspecify.annotations.NullMarked;
