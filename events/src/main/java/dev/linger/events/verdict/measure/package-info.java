/**
 * The second step: sizes over time, with their uncertainty.
 *
 * <p>What searches have counted anchors a series, and entry counts add points between them while
 * they predict the next search's size. Between two points the line bends only as far as the samples
 * are sure that it does. Where nothing is counted, the births and deaths of samples are the series.
 * A search can miss objects or count them twice, so a count that the samples contradict is left
 * out.
 */
package dev.linger.events.verdict.measure;
