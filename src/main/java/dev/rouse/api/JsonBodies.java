package dev.rouse.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.HandlerMethodReturnValueHandler;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;

/**
 * Reads and writes the bodies of the API's endpoints, which are always JSON. Negotiating that for each request is
 * slow, and a 406 would come after the work and lose a key that is shown once.
 */
@Component
class JsonBodies implements BeanPostProcessor, HandlerMethodArgumentResolver, HandlerMethodReturnValueHandler {

    private static final Pattern JSON_TYPE =
            Pattern.compile("application/([\\w.-]+\\+)?json *(;.*)?", Pattern.CASE_INSENSITIVE);
    private static final ObjectReader READER = Json.MAPPER.reader().with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);
    // Unflushed, a small reply leaves in one packet with its length.
    private static final ObjectWriter WRITER = Json.MAPPER
            .writer()
            .withoutFeatures(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.FLUSH_PASSED_TO_STREAM);

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof RequestMappingHandlerAdapter adapter) {
            adapter.setArgumentResolvers(
                    Stream.concat(Stream.of(this), requireNonNull(adapter.getArgumentResolvers()).stream())
                            .toList());
            adapter.setReturnValueHandlers(
                    Stream.concat(Stream.of(this), requireNonNull(adapter.getReturnValueHandlers()).stream())
                            .toList());
        }
        return bean;
    }

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return isInApi(parameter) && parameter.hasParameterAnnotation(RequestBody.class);
    }

    @Override
    public @Nullable Object resolveArgument(
            MethodParameter parameter,
            @Nullable ModelAndViewContainer container,
            NativeWebRequest webRequest,
            @Nullable WebDataBinderFactory binders)
            throws IOException {
        HttpServletRequest request = requireNonNull(webRequest.getNativeRequest(HttpServletRequest.class));
        try (JsonParser parser = READER.createParser(request.getInputStream())) {
            Object body = isSaidToBeJson(request) && parser.nextToken() != null
                    ? Json.MAPPER.readValue(parser, parameter.getParameterType())
                    : null;
            if (body == null
                    && requireNonNull(parameter.getParameterAnnotation(RequestBody.class))
                            .required()) {
                throw Problem.missingBody();
            }
            return body;
        } catch (JacksonIOException e) {
            throw Problem.missingBody();
        } catch (JacksonException e) {
            throw JsonMistakes.describe(e);
        }
    }

    /** A future comes back here with its value. */
    @Override
    public boolean supportsReturnType(MethodParameter returnType) {
        return isInApi(returnType) && returnType.getParameterType() != CompletableFuture.class;
    }

    @Override
    public void handleReturnValue(
            @Nullable Object value,
            MethodParameter returnType,
            ModelAndViewContainer container,
            NativeWebRequest webRequest)
            throws IOException {
        HttpServletResponse response = requireNonNull(webRequest.getNativeResponse(HttpServletResponse.class));
        container.setRequestHandled(true);
        Object body = value;
        if (value instanceof ResponseEntity<?> entity) {
            response.setStatus(entity.getStatusCode().value());
            entity.getHeaders().forEach((name, values) -> values.forEach(each -> response.addHeader(name, each)));
            body = entity.getBody();
        }
        if (body != null) {
            response.setContentType(MediaType.APPLICATION_JSON_VALUE);
            WRITER.writeValue(response.getOutputStream(), body);
        }
    }

    private static boolean isInApi(MethodParameter parameter) {
        return parameter.getContainingClass().isAnnotationPresent(Tag.class);
    }

    /** False only where there is no body either. */
    private static boolean isSaidToBeJson(HttpServletRequest request) throws IOException {
        String type = requireNonNullElse(request.getContentType(), "");
        if (type.equals(MediaType.APPLICATION_JSON_VALUE)
                || JSON_TYPE.matcher(type).matches()) {
            return true;
        }
        if (request.getContentLengthLong() > 0 || request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null) {
            throw Problem.notJson();
        }
        return false;
    }
}
