/** Programs that leak native memory, one category each. With {@code fixed} they give it back. */
package dev.linger.programs.offheap;
