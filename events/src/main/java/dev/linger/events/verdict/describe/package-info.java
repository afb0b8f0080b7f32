/** The last step: the figures and sentences of a finding. It changes no verdict. */
package dev.linger.events.verdict.describe;
