package dev.rouse.codingcli;

import dev.rouse.failure.ReportedFailure;

/** Where a run stands, by the CLI's latest event. */
sealed interface RunState {

    RunState WORKING = new Working();
    RunState SUCCEEDED = new Succeeded();

    record Working() implements RunState {}

    record Succeeded() implements RunState {}

    /** @param mayRecover the CLI may yet overcome it, however long it is silent first */
    record Failed(ReportedFailure failure, boolean mayRecover) implements RunState {

        Failed(ReportedFailure failure) {
            this(failure, false);
        }
    }

    /** The CLI retries a fault for ever, and will not exit by itself. */
    record Stuck(ReportedFailure failure) implements RunState {}
}
