package dev.rouse.source;

import dev.rouse.json.EnumNames;

/** The kinds of source. Each one's name in lower case is also its table's. */
public enum SourceKind {
    SCHEDULE(100_000),
    HOOK(1_000);

    private final int limit;

    SourceKind(int limit) {
        this.limit = limit;
    }

    int limit() {
        return limit;
    }

    String word() {
        return EnumNames.of(this);
    }
}
