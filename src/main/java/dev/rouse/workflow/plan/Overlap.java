package dev.rouse.workflow.plan;

/** What a new workflow does while another of its starter's runs under the same thread key. */
public enum Overlap {
    ALLOW,
    /** It does not start. */
    SKIP,
    /** It cancels the other. */
    REPLACE
}
