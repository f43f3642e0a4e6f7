package dev.rouse.web;

import static java.util.Objects.requireNonNull;

import dev.rouse.json.Json;
import dev.rouse.json.JsonErrors;
import dev.rouse.problem.Problem;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.ObjectReader;

/** Parses a request's body as strict JSON. */
final class RequestBodyReader implements HandlerMethodArgumentResolver {

    private static final Pattern JSON_TYPE =
            Pattern.compile("application/([\\w.-]+\\+)?json *(;.*)?", Pattern.CASE_INSENSITIVE);
    private static final ObjectReader READER = Json.MAPPER.reader().with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return parameter.hasParameterAnnotation(RequestBody.class);
    }

    @Override
    public @Nullable Object resolveArgument(
            MethodParameter parameter,
            @Nullable ModelAndViewContainer container,
            NativeWebRequest webRequest,
            @Nullable WebDataBinderFactory binders)
            throws IOException {
        HttpServletRequest request = requireNonNull(webRequest.getNativeRequest(HttpServletRequest.class));
        return parse(
                hasJson(request) ? request.getInputStream() : InputStream.nullInputStream(),
                parameter.getParameterType(),
                requireNonNull(parameter.getParameterAnnotation(RequestBody.class))
                        .required());
    }

    static <T> @Nullable T parse(InputStream json, Class<T> type, boolean required) {
        try (JsonParser parser = READER.createParser(json)) {
            T body = parser.nextToken() == null ? null : Json.MAPPER.readValue(parser, type);
            if (body == null && required) {
                throw Problem.malformedJson("The body is missing; send one JSON object");
            }
            return body;
        } catch (JacksonException e) {
            throw JsonErrors.describe(e);
        } catch (NumberFormatException e) {
            throw Problem.overLimit("", "The JSON is past a limit: a number's exponent is too large");
        }
    }

    static boolean isJson(@Nullable String contentType) {
        return contentType != null
                && (contentType.equals(MediaType.APPLICATION_JSON_VALUE)
                        || JSON_TYPE.matcher(contentType).matches());
    }

    /** Throws for a body of another content type. */
    private static boolean hasJson(HttpServletRequest request) {
        if (isJson(request.getContentType())) {
            return true;
        }
        if (request.getContentLengthLong() > 0 || request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null) {
            throw Problems.ofStatus(HttpStatus.UNSUPPORTED_MEDIA_TYPE, "Content-Type: must be application/json");
        }
        return false;
    }
}
