package dev.rouse.bench.load;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.springframework.web.util.HtmlUtils;

/** The dashboard as a browser meets it: log in through the form, then follow the links. */
public record Dashboard(Api admin, String csrfToken) {
    private static final Pattern INPUT = Pattern.compile("<input\\b[^>]*>");
    private static final Pattern LINK = Pattern.compile("<a\\b[^>]*>");
    private static final Pattern REFUSAL = Pattern.compile("(Nothing was done|The others had moved on)[^<]*");
    private static final String OTHER_PAGES = "/(login|logout|swagger-ui|v3|actuator|api).*";

    public static Dashboard logIn(Api admin) {
        var dashboard = new Dashboard(admin, "");
        var form = ClassicRequestBuilder.post(admin.url("/login"));
        tags(INPUT, dashboard.open("/login")).forEach(input -> {
            boolean takesKey = attribute(input, "type").equals("password");
            form.addParameter(attribute(input, "name"), takesKey ? admin.key() : attribute(input, "value"));
        });
        Api.send(form);
        String overview = dashboard.open("/");
        if (overview.contains("type=\"password\"")) {
            throw new IllegalStateException("The dashboard did not accept the admin key");
        }
        return new Dashboard(
                admin,
                tags(INPUT, overview)
                        .filter(input -> attribute(input, "name").equals("_csrf"))
                        .map(input -> attribute(input, "value"))
                        .findFirst()
                        .orElseThrow());
    }

    /** Posts a form and loads the page that follows, which is the overview. Throws if the action was refused. */
    public void submit(String path, String... namesAndValues) {
        var form = ClassicRequestBuilder.post(admin.url(path)).addParameter("_csrf", csrfToken);
        for (int i = 0; i < namesAndValues.length; i += 2) {
            form.addParameter(namesAndValues[i], namesAndValues[i + 1]);
        }
        var refusal = REFUSAL.matcher(Api.send(form.addHeader("Accept", "text/html")));
        if (refusal.find()) {
            throw new IllegalStateException(path + " answered: " + refusal.group());
        }
    }

    public String open(String path) {
        return Api.send(ClassicRequestBuilder.get(admin.url(path)).addHeader("Accept", "text/html"));
    }

    /** One page of each kind that can be reached from the overview. */
    public List<String> pages() {
        var pages = new ArrayList<String>();
        var unvisited = new ArrayDeque<>(List.of("/"));
        Set<String> kinds = new HashSet<>(unvisited);
        while (!unvisited.isEmpty()) {
            String page = unvisited.remove();
            pages.add(page);
            tags(LINK, open(page))
                    .map(link -> attribute(link, "href").replaceAll("#.*", ""))
                    .filter(path -> path.matches("/\\w.*") && !path.matches(OTHER_PAGES) && kinds.add(kind(path)))
                    .forEach(unvisited::add);
        }
        return pages;
    }

    /** The path without what names one thing: an id or a name, and its parameters' values. */
    private static String kind(String path) {
        return path.replaceFirst("^(/ui/(?:agents|deliveries|workflows|schedules|hooks)/)[^/?]+", "$1")
                .replaceAll("=[^&]*", "");
    }

    private static Stream<String> tags(Pattern tag, String html) {
        return tag.matcher(html).results().map(match -> match.group());
    }

    private static String attribute(String tag, String name) {
        var value = Pattern.compile("\\s" + name + "=\"([^\"]*)\"").matcher(tag);
        return value.find() ? HtmlUtils.htmlUnescape(value.group(1)) : "";
    }
}
