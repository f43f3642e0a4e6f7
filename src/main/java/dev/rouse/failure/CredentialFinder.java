package dev.rouse.failure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URL;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells the credentials in a header, a variable or a URL from ordinary values, whose masking would garble results. */
public final class CredentialFinder {

    /** The last word of the name decides: GH_TOKEN is a secret, and TOKEN_FILE is not. */
    private static final Pattern SECRET_NAME = Pattern.compile("""
            (?: token | secret | pass(?:word|wd|phrase)? | credentials? | auth(?:orization)? | cookie | signature
              | (?<!sort.|cache.|partition.|primary.|public.|thread.|project.|issue.|routing.|idempotency.)key | (?<![a-z])(?:sig|pat|pw|jwt) | _pwd
            ) [_\\d-]*+ $""", Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);

    /** Values under these names look random and are no secret. */
    private static final Pattern PUBLIC_NAME = Pattern.compile(
            "[a-z]Id$|(?i)(?<![a-z])(?:id|sha\\d*|commit|rev|revision|ref|version|hash|digest|dir|home|model|branch)$");

    private static final Pattern RANDOM =
            Pattern.compile("(?<![A-Za-z0-9])(?=[A-Za-z]*+\\d)(?=\\d*+[A-Za-z])[A-Za-z0-9]{20}");
    private static final Pattern GENERATED = Pattern.compile("[A-Za-z]\\d++[A-Za-z]++\\d|\\d[A-Za-z]++\\d++[A-Za-z]");
    private static final Pattern TOKEN = Pattern.compile("[\\w+=-]{8,}+");
    private static final Pattern FILE = Pattern.compile("[~.]{0,2}(?:/[\\w.:@ -]++)++/?");
    private static final Pattern SCHEME = Pattern.compile("(?i)(bearer|basic|token|bot|api-?key|key) ++(\\S++)");
    private static final Pattern ANY_SCHEME = Pattern.compile("([\\w-]++) ++(\\S++)");
    /** A hexadecimal segment with more of the path after it names a resource. */
    private static final Pattern RESOURCE_ID = Pattern.compile("/[0-9a-f-]++(?=/.)");

    private static final Pattern REFERENCE = Pattern.compile("\\$\\{[^}]*+}");
    private static final Pattern COOKIE = Pattern.compile("=([^;\\s]{8,}+)");
    private static final Pattern PARAMETER = Pattern.compile("[?&;]([^?&;=#]*+)(?:=([^&;#]*+))?");
    private static final Pattern URL =
            Pattern.compile("[a-zA-Z][\\w+.:-]*://(?:([^/@:]*+)(?::([^/@]*+))?@)?[^/?#]*+([^?#]*+)(.*+)");

    private final List<String> found = new ArrayList<>();

    private CredentialFinder() {}

    /** The credentials in a value, or in its parts where it is a URL, a cookie or an authorization. */
    public static List<String> in(String name, String value) {
        var finder = new CredentialFinder();
        finder.read(name, value.strip());
        return finder.found;
    }

    /** A value that was kept out of rouse.yaml is more likely a secret, so less of a random look is enough. */
    public static List<String> inVariable(String name, String value) {
        boolean generated =
                TOKEN.matcher(value).matches() && GENERATED.matcher(value).find();
        return generated && !PUBLIC_NAME.matcher(name).find() ? List.of(value) : in(name, value);
    }

    private void read(String name, String value) {
        Matcher url = URL.matcher(value);
        Matcher scheme = (name.equalsIgnoreCase("authorization") ? ANY_SCHEME : SCHEME).matcher(value);
        if (url.matches()) {
            readUrl(url);
        } else if (scheme.matches()) {
            found.add(scheme.group(2));
            if (scheme.group(1).equalsIgnoreCase("basic")) {
                addPassword(scheme.group(2));
            }
        } else if (name.equalsIgnoreCase("cookie")) {
            COOKIE.matcher(value).results().forEach(cookie -> found.add(cookie.group(1)));
        } else if (isCredential(name, value)) {
            found.add(value);
        }
    }

    private static boolean isCredential(String name, String value) {
        boolean random = RANDOM.matcher(value).find();
        if (FILE.matcher(value).matches()) {
            // Base64 may start with a slash too.
            return random && SECRET_NAME.matcher(name).find();
        }
        return SECRET_NAME.matcher(name).find()
                || (random && !PUBLIC_NAME.matcher(name).find());
    }

    private void readUrl(Matcher url) {
        if (url.group(2) != null) {
            addInUrl("password", url.group(2));
        } else if (url.group(1) != null) {
            addInUrl("", url.group(1));
        }
        for (String segment : RESOURCE_ID.matcher(url.group(3)).replaceAll("").split("/", -1)) {
            addInUrl("", segment);
        }
        PARAMETER.matcher(url.group(4)).results().forEach(parameter -> {
            boolean bare = parameter.group(2) == null;
            addInUrl(bare ? "" : parameter.group(1), parameter.group(bare ? 1 : 2));
        });
    }

    private void addInUrl(String name, String stated) {
        // A reference to the call is no secret, but what stands beside it may be one.
        Stream.of(REFERENCE.split(stated, -1)).filter(part -> !part.isEmpty()).forEach(part -> addEncoded(name, part));
    }

    private void addEncoded(String name, String encoded) {
        if (isCredential(name, encoded)) {
            found.add(encoded);
            try {
                found.add(URLDecoder.decode(encoded, UTF_8));
            } catch (IllegalArgumentException notEncoded) {
                // It has only the one spelling.
            }
        }
    }

    private void addPassword(String basic) {
        try {
            String pair = new String(Base64.getDecoder().decode(basic), UTF_8);
            // An API key is often sent as the user, with no password.
            found.add(
                    pair.endsWith(":") ? pair.substring(0, pair.length() - 1) : pair.substring(pair.indexOf(':') + 1));
        } catch (IllegalArgumentException notBase64) {
            // It has only the one spelling.
        }
    }
}
