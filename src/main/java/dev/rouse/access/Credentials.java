package dev.rouse.access;

import java.util.Optional;

/** One kind of bearer key. */
public interface Credentials {

    Optional<Caller> identify(String key);
}
