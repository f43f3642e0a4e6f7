package dev.rouse.web;

import static java.util.Objects.requireNonNull;

import org.springframework.core.MethodParameter;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.annotation.RequestHeaderMethodArgumentResolver;
import org.springframework.web.method.annotation.RequestParamMethodArgumentResolver;

/**
 * Spring's resolvers of query parameters and headers, changed to note once that a parameter is nullable. They would
 * parse the method's annotations again for each absent one, which takes longer than the rest of a small request.
 */
final class OptionalParameters {

    private OptionalParameters() {}

    static final class InQuery extends RequestParamMethodArgumentResolver {

        InQuery() {
            super(false);
        }

        @Override
        public boolean supportsParameter(MethodParameter parameter) {
            return parameter.hasParameterAnnotation(RequestParam.class) && parameter.isOptional();
        }

        @Override
        protected NamedValueInfo createNamedValueInfo(MethodParameter parameter) {
            RequestParam stated = requireNonNull(parameter.getParameterAnnotation(RequestParam.class));
            return new NamedValueInfo(stated.name(), false, stated.defaultValue());
        }
    }

    static final class InHeaders extends RequestHeaderMethodArgumentResolver {

        InHeaders() {
            super(null);
        }

        @Override
        public boolean supportsParameter(MethodParameter parameter) {
            return super.supportsParameter(parameter) && parameter.isOptional();
        }

        @Override
        protected NamedValueInfo createNamedValueInfo(MethodParameter parameter) {
            RequestHeader stated = requireNonNull(parameter.getParameterAnnotation(RequestHeader.class));
            return new NamedValueInfo(stated.name(), false, stated.defaultValue());
        }
    }
}
