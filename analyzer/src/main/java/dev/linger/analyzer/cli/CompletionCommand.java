package dev.linger.analyzer.cli;

import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Picocli's own command for this has a help option, which clashes with the inherited one. */
@Command(
    name = "completion",
    description = "Prints a script with which bash and zsh complete Linger's commands.",
    footer = {"", "Example: source <(linger completion)"})
final class CompletionCommand implements Runnable {
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  CommandSpec spec;

  @Override
  public void run() {
    CommandLine linger = spec.root().commandLine();
    linger.getOut().println(AutoComplete.bash(linger.getCommandName(), linger));
  }
}
