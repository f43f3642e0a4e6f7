package dev.rouse.failure;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The shapes in which credentials turn up in output. No pattern backtracks further than a fixed length. */
final class Masking {

    /** A name, then {@code :} or {@code =}, with the quotes of JSON or of JSON inside a string. */
    private static final String IS = "(?:\\\\?[\"'])?[ \\t]{0,8}+(?:=>|[:=])[ \\t]{0,8}+";

    private static final String QUOTE = "(?:\\\\?[\"'])";
    private static final String SECRET_NAME =
            "(?:password|passwd|passphrase|secret|token|credential|(?:api|access|secret|private|account|admin|subscription|rouse)[_-]?key)";

    private static final List<Shape> SHAPES = List.of(
            new Shape("rouse_", "(rouse_(?:attempt|key|admin)_)[\\w-]{12,}+"),
            new Shape("-----begin", "(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)(?:[^-]++|-(?!----)){1,64}+"),
            new Shape("://", "(://[^\\s:/@]{0,256}+:)[^\\s/\"']{1,512}(?=@)"),
            new Shape(
                    "authorization",
                    "(?i)(authorization" + IS + QUOTE + "?+(?:(?:bearer|basic|token|bot) )?+)[^\\s\"'\\\\]{8,}+"),
            new Shape("bearer", "(?i)(bearer )(?![a-z]{1,15}\\b)[\\w.~+/=-]{8,}+"),
            new Shape("cookie", "(?i)(cookie" + IS + QUOTE + "?+)[\\w.-]{1,64}+=[^\\r\\n\"']++"),
            new Shape("pass secret token credential key", "(?i)(" + SECRET_NAME + IS + QUOTE + ")[^\\r\\n\"'\\\\]++"),
            // After a colon, a plain word is the sentence going on: "failed to refresh token: connection reset".
            new Shape(
                    "pass secret token credential key",
                    "(?i)(" + SECRET_NAME
                            + "(?: ?= ?|(?<=password): ?|: ?+(?![a-z_]{1,15}\\b|\\d{1,4}\\b)))[^\\s\"'\\\\,;&{\\[][^\\s\"'\\\\,;&]*+"),
            new Shape("--", "(--[a-z-]{0,20}(?:password|token|secret|api-key) )[^\\s<-]\\S*+"),
            new Shape("key= sig= signature=", "(?i)([?&](?:key|sig|[a-z-]{0,10}signature)=)[^\\s\"'&]++"),
            new Shape(
                    "sk- k_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox hf_ npm_ xai- aiza ya29.",
                    "\\b(sk-|[sr]k_(?:live|test)_|gsk_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xai-|AIza|ya29\\.|(?:hf|npm)_(?=[A-Za-z0-9]{30}))[\\w+/=-]{12,}+"),
            new Shape("akia asia", "\\b(AKIA|ASIA)[A-Z0-9]{16}\\b"),
            new Shape("eyj", "(?<![\\w-])(eyJ)[\\w-]{8,}+\\.[\\w.-]++"));

    private Masking() {}

    static String mask(String text) {
        String lowerCase = text.toLowerCase(Locale.ROOT);
        String masked = text;
        for (Shape shape : SHAPES) {
            if (shape.mayBeIn(lowerCase)) {
                masked = shape.pattern().matcher(masked).replaceAll("$1***");
            }
        }
        return masked;
    }

    /** A pattern whose first group is kept. It runs only on text that holds one of its cues. */
    private record Shape(List<String> cues, Pattern pattern) {

        Shape(String cues, String pattern) {
            this(List.of(cues.split(" ")), Pattern.compile(pattern));
        }

        boolean mayBeIn(String lowerCase) {
            for (String cue : cues) {
                if (lowerCase.contains(cue)) {
                    return true;
                }
            }
            return false;
        }
    }
}
