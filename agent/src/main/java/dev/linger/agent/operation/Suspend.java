package dev.linger.agent.operation;

/** Pauses heap sampling. Native tracking goes on, since a missed release would spoil its totals. */
public record Suspend() implements Operation<Boolean> {
  @Override
  public Boolean run(Safepoint safepoint) {
    safepoint.profile().ifPresent(profile -> profile.suspend(true));
    return true;
  }
}
