package dev.rouse.hook;

import com.fasterxml.jackson.annotation.JsonUnwrapped;

/** A hook as the API shows it. */
public record HookView(
        String name, String path, @JsonUnwrapped HookSpec spec, boolean declared) {}
