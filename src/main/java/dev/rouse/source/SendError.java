package dev.rouse.source;

import dev.rouse.failure.KnownSecrets;
import dev.rouse.problem.Problem;
import org.springframework.http.HttpStatus;

/** Why a source could not send, in the words of the refusal that the API would give. */
public record SendError(String errorCode, String error) {

    public static SendError of(Problem problem) {
        return new SendError(problem.code(), KnownSecrets.mask(problem.detail()));
    }

    /** Whether the refusal is about Rouse's own state, so that the same send may soon succeed. */
    public static boolean isTransient(Problem problem) {
        return problem.status() == HttpStatus.SERVICE_UNAVAILABLE;
    }
}
