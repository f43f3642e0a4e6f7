package dev.rouse.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.failure.KnownSecrets;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import java.io.ByteArrayOutputStream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectWriteContext;

/** Masks known secrets in a result, which stays JSON of the same shape. */
public final class ResultMasking {

    private ResultMasking() {}

    public static RawJson mask(RawJson result) {
        if (KnownSecrets.mask(result.text()).equals(result.text())) {
            return result;
        }
        var bytes = new ByteArrayOutputStream();
        try (JsonParser parser = Json.MAPPER.createParser(result.text());
                JsonGenerator copy =
                        Json.MAPPER.tokenStreamFactory().createGenerator(ObjectWriteContext.empty(), bytes)) {
            while (parser.nextToken() != null) {
                copyMasked(parser, copy);
            }
        }
        return new RawJson(bytes.toString(UTF_8));
    }

    private static void copyMasked(JsonParser parser, JsonGenerator copy) {
        String masked = KnownSecrets.mask(parser.getString());
        switch (parser.currentToken()) {
            case PROPERTY_NAME -> copy.writeName(masked);
            case VALUE_STRING -> copy.writeString(masked);
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
                if (masked.equals(parser.getString())) {
                    copy.writeNumber(masked);
                } else {
                    copy.writeString(masked);
                }
            }
            default -> copy.copyCurrentEvent(parser);
        }
    }
}
