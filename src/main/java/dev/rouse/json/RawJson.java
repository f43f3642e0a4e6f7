package dev.rouse.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.io.SerializedString;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;

/** A JSON value kept as its text, so that digits and key order pass through unchanged. */
@JsonDeserialize(using = RawJson.Reader.class)
@JsonSerialize(using = RawJson.Writer.class)
public record RawJson(String text) {

    public static RawJson of(Object value) {
        return new RawJson(Json.write(value));
    }

    public static @Nullable RawJson ofStored(@Nullable String text) {
        return text == null ? null : new RawJson(text);
    }

    public static @Nullable String textOf(@Nullable RawJson json) {
        return json == null ? null : json.text;
    }

    public boolean isString() {
        return text.startsWith("\"");
    }

    /** A string without its quotes, and any other value as its JSON. */
    public String plainText() {
        return isString() ? Json.read(text, String.class) : text;
    }

    /** The same for values that differ only in key order and spelling. */
    public long fingerprint() {
        return Fingerprints.of(text);
    }

    /** Whether the two differ at most in key order and spelling. It hashes, since a tree can take 30 times the memory. */
    public boolean sameValueAs(RawJson other) {
        return equals(other) || fingerprint() == other.fingerprint();
    }

    static final class Writer extends ValueSerializer<RawJson> {

        @Override
        public void serialize(RawJson value, JsonGenerator json, SerializationContext context) {
            json.writeRawValue(new Encoded(value.text));
        }
    }

    /** Jackson would encode the text character by character, which takes ten times as long. */
    private static final class Encoded extends SerializedString {

        private static final long serialVersionUID = 1L;

        Encoded(String text) {
            super(text);
            _unquotedUTF8Ref = text.getBytes(UTF_8);
        }
    }

    static final class Reader extends ValueDeserializer<RawJson> {

        private static final int EXPONENT_DIGITS = 9;
        private static final Pattern HUGE_EXPONENT = Pattern.compile("[eE][+-]?\\d{" + (EXPONENT_DIGITS + 1) + "}");

        @Override
        public RawJson deserialize(JsonParser parser, DeserializationContext context) {
            var bytes = new ByteArrayOutputStream(512);
            try (JsonGenerator copy =
                    Json.MAPPER.tokenStreamFactory().createGenerator(ObjectWriteContext.empty(), bytes)) {
                do {
                    if (parser.currentToken().isNumeric()) {
                        copy.writeNumber(withinRange(parser.getString()));
                    } else {
                        copy.copyCurrentEvent(parser);
                    }
                } while (!copy.streamWriteContext().inRoot() && parser.nextToken() != null);
            }
            return new RawJson(bytes.toString(UTF_8));
        }

        // Such a number could be passed on, but never read back as a tree.
        private static String withinRange(String number) {
            if (number.length() > EXPONENT_DIGITS
                    && HUGE_EXPONENT.matcher(number).find()) {
                throw new StreamConstraintsException(
                        "a number's exponent has more than " + EXPONENT_DIGITS + " digits");
            }
            return number;
        }
    }
}
