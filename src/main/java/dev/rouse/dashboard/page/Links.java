package dev.rouse.dashboard.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.json.EnumNames;
import dev.rouse.workflow.run.TaskState;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLEncoder;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/** The addresses of pages. */
public final class Links {

    static final String ASSETS = "/ui/assets/";

    private static final Pattern OWN_PAGE = Pattern.compile("/(ui/[\\w.~/-]*)?(\\?[\\w.~%=&+*:,@/-]*)?");

    private Links() {}

    /** Parameters are names and values by turns; those without a value are left out. */
    public static String to(String path, @Nullable String... parameters) {
        var query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (int i = 0; i < parameters.length; i += 2) {
            String value = parameters[i + 1];
            if (value != null) {
                query.add(parameters[i] + "=" + URLEncoder.encode(value, UTF_8));
            }
        }
        return path + query;
    }

    public static String agent(String name) {
        return "/ui/agents/" + UriUtils.encode(name, UTF_8);
    }

    public static String inbox(String agent) {
        return agent(agent) + "/inbox";
    }

    public static String delivery(UUID id) {
        return "/ui/deliveries/" + id;
    }

    public static String thread(String threadKey) {
        return to("/ui/threads/messages", "thread_key", threadKey);
    }

    public static String workflow(UUID id) {
        return "/ui/workflows/" + id;
    }

    public static String schedule(String name) {
        return "/ui/schedules/" + UriUtils.encode(name, UTF_8);
    }

    public static String hook(String name) {
        return "/ui/hooks/" + UriUtils.encode(name, UTF_8);
    }

    public static String instances(UUID workflowId, String task, @Nullable TaskState state) {
        return to(workflow(workflowId) + "/instances", "task", task, "state", EnumNames.ofNullable(state));
    }

    /** The deliveries of a trigger. */
    public static String trigger(UUID id) {
        return to("/ui/deliveries", "q", id.toString());
    }

    static String current(HttpServletRequest request) {
        String query = request.getQueryString();
        return request.getRequestURI() + (query == null ? "" : "?" + query);
    }

    /** The address if it is a dashboard page, and otherwise the overview. This prevents open redirects. */
    public static String ownPage(@Nullable String address) {
        return address != null && OWN_PAGE.matcher(address).matches() ? address : "/";
    }
}
