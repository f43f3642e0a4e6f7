package dev.rouse.access;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One kind of bearer key. */
public interface Credentials {

    Optional<Caller> identify(String key);

    /** The key in an Authorization header, if that is of the Bearer scheme. */
    static Optional<String> keyIn(@Nullable String authorization) {
        String scheme = "Bearer ";
        return authorization != null && authorization.regionMatches(true, 0, scheme, 0, scheme.length())
                ? Optional.of(authorization.substring(scheme.length()).strip())
                : Optional.empty();
    }
}
