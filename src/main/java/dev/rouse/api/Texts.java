package dev.rouse.api;

/** Cuts users' text down for a message or a page. */
public final class Texts {

    private Texts() {}

    /** Up to {@code length} characters, then an ellipsis if there were more. A surrogate pair is never split. */
    public static String clip(String text, int length) {
        return text.length() <= length
                ? text
                : text.substring(0, Character.isLowSurrogate(text.charAt(length)) ? length - 1 : length) + "…";
    }
}
