package dev.rouse.failure;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A failure that the recipient states in JSON.
 *
 * @param layers the envelope's own fields, then those of each cause
 */
record Envelope(List<Layer> layers) {

    private static final Map<String, Category> KNOWN_TYPES = Map.of(
            "UserError", Category.INVALID,
            "NodeUserError", Category.INVALID,
            "ValidationError", Category.INVALID,
            "InvalidParametersError", Category.INVALID,
            "PermissionDeniedError", Category.AUTH,
            "CredentialError", Category.AUTH,
            "OutputValidationError", Category.CONTRACT);

    /** Stands in where the output is no envelope. */
    static final Envelope NONE = new Envelope(List.of());

    boolean isPresent() {
        return !layers.isEmpty();
    }

    /** What the envelope itself says about retrying, if anything. */
    @Nullable
    Boolean retryable() {
        Boolean stated = nearest(layers.stream().map(Layer::retryable));
        if (stated == null && errorTypes().stream().anyMatch(type -> type.endsWith(".retryable"))) {
            return true;
        }
        return stated;
    }

    List<String> errorTypes() {
        return layers.stream().map(Layer::errorType).filter(Objects::nonNull).toList();
    }

    @Nullable
    String errorType() {
        return nearest(layers.stream().map(Layer::errorType));
    }

    @Nullable
    String errorCode() {
        return nearest(layers.stream().map(Layer::errorCode));
    }

    @Nullable
    String retryAfter() {
        return nearest(layers.stream().map(Layer::retryAfter));
    }

    /** The decision of the nearest error type that means the same for every agent. */
    @Nullable
    Decision byKnownType(Finding finding) {
        for (Layer layer : layers) {
            Category category = layer.errorType() == null ? null : KNOWN_TYPES.get(layer.errorType());
            if (category != null) {
                return new Decision(
                        category,
                        "error_type:" + layer.errorType(),
                        Objects.requireNonNullElse(layer.error(), finding.line()));
            }
        }
        return null;
    }

    /** The error texts, unescaped, for an agent's rules to read. */
    String errors() {
        return String.join(
                "\n", layers.stream().map(Layer::error).filter(Objects::nonNull).toList());
    }

    /** The deepest layer that names a cause. */
    Finding finding(Echoes echoes) {
        Finding finding = Finding.NOTHING;
        for (int i = layers.size() - 1; i >= 0; i--) {
            finding = finding.or(layers.get(i).finding(echoes));
        }
        return finding;
    }

    private static <T> @Nullable T nearest(Stream<@Nullable T> values) {
        return values.filter(Objects::nonNull).findFirst().orElse(null);
    }

    record Layer(
            @Nullable String error,
            @Nullable String errorType,
            @Nullable String errorCode,
            @Nullable Boolean retryable,
            @Nullable String retryAfter) {

        Finding finding(Echoes echoes) {
            String text = Objects.requireNonNullElse(error, "");
            String labels = (Objects.requireNonNullElse(errorType, "")
                            + (errorCode == null ? "" : " code " + errorCode))
                    .strip();
            if (text.isBlank() && labels.isEmpty()) {
                return Finding.NOTHING;
            }
            Finding inText = new Transcript(text, echoes).finding();
            Hit inLabels = Hit.in(new Words(labels));
            Signature signature =
                    inLabels.weight().compareTo(inText.weight()) < 0 ? inLabels.signature() : inText.signature();
            return new Finding(
                    signature, text.isBlank() ? labels : inText.line(), inText.context(), Finding.Standing.FINAL);
        }
    }
}
