/** Programs that never leak, though their objects survive many collections. */
package dev.linger.programs.healthy;
