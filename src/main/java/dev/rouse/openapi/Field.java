package dev.rouse.openapi;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.json.Json;
import java.lang.annotation.Annotation;
import java.lang.reflect.RecordComponent;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;

/** A record's component as it appears in JSON. */
record Field(RecordComponent component) {

    String name() {
        return annotation(JsonProperty.class)
                .map(JsonProperty::value)
                .orElseGet(() -> component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT));
    }

    boolean isOptional() {
        return component.getAnnotatedType().isAnnotationPresent(Nullable.class)
                || annotation(JsonInclude.class).isPresent();
    }

    /** An optional field is written either as null or not at all. */
    boolean mayBeNull() {
        return isOptional()
                && annotation(JsonInclude.class).isEmpty()
                && !AnnotatedElementUtils.hasAnnotation(component.getDeclaringRecord(), JsonInclude.class);
    }

    boolean isUnwrapped() {
        return annotation(JsonUnwrapped.class).isPresent();
    }

    boolean isIgnored() {
        return annotation(JsonIgnore.class).isPresent() || Json.isInternal(name());
    }

    private <A extends Annotation> Optional<A> annotation(Class<A> type) {
        return Optional.ofNullable(component.getAccessor().getAnnotation(type));
    }
}
