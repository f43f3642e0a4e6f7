package dev.rouse.bench.wire;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One request or response as it came off the socket, with its head in lower case. Nothing here pipelines. */
public record HttpMessage(String head, String text) {
    private static final String BLANK_LINE = "\r\n\r\n";
    private static final String CONTENT_LENGTH = "\r\ncontent-length: ";

    /** The message in {@code text}, or null while a part of it is missing. */
    static @Nullable HttpMessage ifComplete(String text) {
        int headEnd = text.indexOf(BLANK_LINE);
        if (headEnd < 0) {
            return null;
        }
        String head = text.substring(0, headEnd).toLowerCase(Locale.ROOT);
        boolean complete = head.contains(CONTENT_LENGTH)
                ? text.length() >= headEnd + BLANK_LINE.length() + numberAfter(head, CONTENT_LENGTH)
                : !head.contains("\r\ntransfer-encoding: chunked") || text.endsWith("\r\n0" + BLANK_LINE);
        return complete ? new HttpMessage(head, text) : null;
    }

    public static String request(String methodAndPath, String key, String json) {
        return requestWith(methodAndPath, "Authorization: Bearer " + key, json);
    }

    /** {@code headers} has a line break between two, and none at its end. */
    public static String requestWith(String methodAndPath, String headers, String json) {
        return methodAndPath + " HTTP/1.1\r\nHost: 127.0.0.1\r\n" + headers
                + "\r\nContent-Type: application/json\r\nContent-Length: " + json.length() + BLANK_LINE + json;
    }

    /** A response without a body. */
    public static String response(String status, String... headers) {
        var text = new StringBuilder("HTTP/1.1 " + status + "\r\n");
        for (String header : headers) {
            text.append(header).append("\r\n");
        }
        return text + "Content-Length: 0" + BLANK_LINE;
    }

    public int status() {
        return (int) numberAfter("HTTP/1.1 ");
    }

    public boolean closesConnection() {
        return head.contains("\r\nconnection: close");
    }

    /** The digits after the first {@code label}: far cheaper than parsing the JSON around them. */
    public long numberAfter(String label) {
        return numberAfter(text, label);
    }

    private static long numberAfter(String text, String label) {
        int labelAt = text.indexOf(label);
        if (labelAt < 0) {
            throw new IllegalStateException("No " + label + " in:\n" + text);
        }
        int start = labelAt + label.length();
        int end = start;
        while (end < text.length() && Character.isDigit(text.charAt(end))) {
            end++;
        }
        return Long.parseLong(text, start, end, 10);
    }
}
