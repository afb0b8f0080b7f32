/** Programs that leak on the heap, one shape each. With {@code fixed} they do the work properly. */
package dev.linger.programs.heap;
