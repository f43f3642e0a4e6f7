package dev.rouse.commandline.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.client.ClientFailure;
import dev.rouse.client.ClientJson;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * What a subcommand has of its process. All that it prints passes through here, in UTF-8 whatever the locale.
 *
 * @param interactive whether a person types the input
 */
public record Terminal(
        Map<String, String> environment, InputStream in, OutputStream out, OutputStream err, boolean interactive) {

    /** More than a request may have. */
    private static final int MOST_INPUT = (1 << 20) + 1;

    /** Nobody reads the output any more, as after {@code | head}. */
    public static final class Closed extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    @SuppressWarnings("SystemConsoleNull") // On the JDKs that always have a console, it costs one needless hint.
    public static Terminal ofProcess() {
        return new Terminal(
                System.getenv(),
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                System.console() != null);
    }

    public String readInput() {
        if (interactive) {
            warn("reading standard input; end it with Ctrl-D");
        }
        return read("Standard input", in);
    }

    public static String read(String source, InputStream stream) {
        try {
            byte[] bytes = stream.readNBytes(MOST_INPUT);
            if (bytes.length == MOST_INPUT) {
                throw new ClientFailure(source + " is over the limit of 1 MiB");
            }
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new ClientFailure(source + " is not UTF-8 text");
        } catch (IOException e) {
            throw new ClientFailure(source + " cannot be read: " + e.getMessage());
        }
    }

    public void print(String text) {
        write(out, TerminalText.block(text));
    }

    /** Ends the line unless the text does. */
    public void println(String text) {
        print(text.endsWith("\n") ? text : text + "\n");
    }

    public void printJson(JsonNode value) {
        write(out, TerminalText.spelledOut(ClientJson.write(value)) + "\n");
    }

    public void printError(String text) {
        write(err, TerminalText.block(text));
    }

    public void warn(String message) {
        printError("rouse: " + message + "\n");
    }

    private static void write(OutputStream stream, String text) {
        try {
            stream.write(text.getBytes(UTF_8));
            stream.flush();
        } catch (IOException e) {
            throw new Closed();
        }
    }
}
