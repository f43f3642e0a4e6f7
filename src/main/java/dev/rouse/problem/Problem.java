package dev.rouse.problem;

import static java.util.Objects.requireNonNull;

import org.springframework.http.HttpStatus;

/** A refusal that the caller can act on: an HTTP status, a stable code, and the field and cause. */
public final class Problem extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final HttpStatus status;
    private final String code;
    private final String field;
    private final String reason;

    public Problem(HttpStatus status, String code, String reason) {
        this(status, code, "", reason);
    }

    private Problem(HttpStatus status, String code, String field, String reason) {
        super(field.isEmpty() ? reason : field + ": " + reason, null, false, false);
        this.status = status;
        this.code = code;
        this.field = field;
        this.reason = reason;
    }

    public static Problem invalid(String reason) {
        return new Problem(HttpStatus.BAD_REQUEST, "invalid_request", reason);
    }

    public static Problem invalid(String field, String reason) {
        return invalid(reason).in(field);
    }

    public static Problem overLimit(String field, String reason) {
        return new Problem(HttpStatus.BAD_REQUEST, "limit_exceeded", field, reason);
    }

    public static Problem forbidden(String reason) {
        return new Problem(HttpStatus.FORBIDDEN, "forbidden", reason);
    }

    public static Problem notFound(String what, Object id) {
        return new Problem(HttpStatus.NOT_FOUND, "not_found", "There is no " + what + " " + Texts.quote(id.toString()));
    }

    public static Problem conflict(String code, String reason) {
        return new Problem(HttpStatus.CONFLICT, code, reason);
    }

    public static Problem unprocessable(String code, String reason) {
        return new Problem(HttpStatus.UNPROCESSABLE_CONTENT, code, reason);
    }

    public static Problem malformedJson(String reason) {
        return new Problem(HttpStatus.BAD_REQUEST, "malformed_json", reason);
    }

    public static Problem internal() {
        return new Problem(HttpStatus.INTERNAL_SERVER_ERROR, "internal_error", "Rouse failed; its log has the cause");
    }

    public static Problem saturated() {
        return unavailable("saturated", "Rouse has more requests than it can take");
    }

    public static Problem bodyTooLate() {
        return unavailable("saturated", "The body did not arrive in time, or before this node began to stop");
    }

    static Problem unavailable(String code, String reason) {
        return new Problem(
                HttpStatus.SERVICE_UNAVAILABLE,
                code,
                reason + ". Try again shortly; repeating a request that has a source_id is safe");
    }

    /** The same problem, with {@code parent} put in front of its field's path. */
    public Problem in(String parent) {
        boolean needsDot = !parent.isEmpty() && !field.isEmpty() && !field.startsWith("[");
        return new Problem(status, code, parent + (needsDot ? "." : "") + field, reason);
    }

    public Problem withCode(String otherCode) {
        return new Problem(status, otherCode, field, reason);
    }

    public HttpStatus status() {
        return status;
    }

    public String code() {
        return code;
    }

    public String field() {
        return field;
    }

    public String detail() {
        return requireNonNull(getMessage());
    }
}
