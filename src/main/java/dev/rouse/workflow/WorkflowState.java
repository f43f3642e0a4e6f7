package dev.rouse.workflow;

public enum WorkflowState {
    RUNNING,
    COMPLETED,
    FAILED,
    CANCELED
}
