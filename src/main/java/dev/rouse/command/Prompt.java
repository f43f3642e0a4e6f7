package dev.rouse.command;

import static java.util.stream.Collectors.joining;

import dev.rouse.template.Template;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a call into prose for a coding CLI. */
final class Prompt {

    private static final String INTRODUCTION = """
            You are the agent "%s", and get your messages through Rouse. Nobody is at the terminal. Your final answer \
            to a message is the result that its sender gets, so do not also send it. The tools of the MCP server "rouse" reach the \
            other agents. To ask one of them something, call send_to_inbox with reply: true and end your turn: its \
            answer will wake you.""";

    private static final String UNREAD_ANSWER =
            "Your final answer to this is sent to nobody. If someone awaits the outcome, tell them with send_to_inbox.";
    private static final Pattern BACKTICKS = Pattern.compile("`++");

    private Prompt() {}

    /** @param template takes the place of all but the history, unless it comes out blank */
    static String of(CallFields call, @Nullable Template template, History missed, boolean resumed) {
        String stated = template == null ? "" : call.fill(template);
        return stated.isBlank()
                ? paragraphs(
                        resumed ? "" : INTRODUCTION.formatted(call.text("to")),
                        history(missed),
                        retry(call.object("last_error")),
                        messages(call))
                : paragraphs(history(missed), stated);
    }

    /** For a session that replaces one in which this call had begun. */
    static String afterLostWork(String prompt) {
        return paragraphs(
                prompt,
                "You began on this in a session that grew too long. Check what is done before you repeat anything.");
    }

    /** For a CLI that refuses a prompt over this length. */
    static String shortened(String prompt, int length, Path whole) {
        String gap =
                "\n\n(This is too long for a prompt, so a part is left out here. Read it in %s, which has all of this.)\n\n"
                        .formatted(whole);
        int half = (length - gap.length()) / 2;
        return prompt.substring(0, half) + gap + prompt.substring(prompt.length() - half);
    }

    private static String retry(@Nullable CallFields error) {
        return error == null
                ? ""
                : "An earlier attempt at what follows failed (%s): %s\nPart of the work may be done. Check before you repeat anything."
                        .formatted(error.text("category"), error.text("message"));
    }

    private static String messages(CallFields call) {
        List<String> texts = new ArrayList<>();
        String lastWakeUp = "";
        for (CallFields message : call.messages()) {
            String body = body(message.text("subject"), message.text("content"), payload(message));
            String text = body.isEmpty() ? wakeUp(message) : heading(message) + "\n" + body;
            if (!text.equals(lastWakeUp)) {
                texts.add(text);
            }
            lastWakeUp = body.isEmpty() ? text : "";
        }
        if (call.text("from").equals("system") || call.text("type").equals("trigger_reply")) {
            texts.add(UNREAD_ANSWER);
        }
        return String.join("\n\n", texts);
    }

    private static String wakeUp(CallFields message) {
        return """
                Wake-up from %s, with no content. Read your inbox with get_inbox. Leave items that are queued, running or \
                retrying, as you are woken for those. Deal with the others, and mark them read.""".formatted(origin(message));
    }

    private static String heading(CallFields message) {
        String kind = message.text("from").equals("system")
                ? "Notice"
                : message.text("type").equals("trigger_reply") ? "Reply to your message" : "Message";
        return kind + " from " + origin(message) + ":";
    }

    private static String origin(CallFields message) {
        String thread = message.text("thread_key");
        String type = message.text("type");
        String priority = message.text("priority");
        return message.text("from")
                + (thread.isEmpty() ? "" : " in thread \"" + thread + "\"")
                + (type.equals("message") ? "" : ", of type " + type)
                + (priority.equals("normal") ? "" : ", with " + priority + " priority");
    }

    /** A reply's payload repeats its content. */
    private static String payload(CallFields message) {
        CallFields reply = message.text("type").equals("trigger_reply") ? message.object("payload") : null;
        return reply != null
                        && !message.text("content").isEmpty()
                        && reply.text("result").equals(message.text("content"))
                ? reply.without("result").json().text()
                : message.text("payload");
    }

    private static String history(History missed) {
        if (missed.entries().isEmpty()) {
            return "";
        }
        return paragraphs(
                "First, what this session has not seen of its thread. It is for context, and is not to be done again."
                        + (missed.partial() ? " Older messages are left out: get_thread_messages has them." : ""),
                missed.entries().stream().map(Prompt::past).collect(joining("\n\n")),
                "That was the history. What follows is new.");
    }

    private static String past(History.Entry entry) {
        var text = new StringJoiner("\n").add("Earlier, from " + entry.from() + ":");
        String body = body(entry.subject(), entry.content(), entry.payload());
        text.add(body.isEmpty() ? "(a wake-up)" : body);
        for (History.Handling handling : entry.handlings()) {
            text.add("To %s, %s%s"
                    .formatted(
                            handling.to(),
                            handling.state(),
                            handling.outcome().isEmpty() ? "." : ": " + fenced(handling.outcome())));
        }
        return text.toString();
    }

    private static String body(String subject, String content, String payload) {
        return paragraphs(
                subject.isEmpty() ? "" : "Subject: " + fenced(subject),
                fenced(content),
                payload.isEmpty() ? "" : "Payload: " + payload);
    }

    /** Marks where a text of several lines ends, so that none of them passes for another sender's message. */
    private static String fenced(String text) {
        if (text.strip().lines().limit(2).count() < 2) {
            return text;
        }
        int longest = BACKTICKS
                .matcher(text)
                .results()
                .mapToInt(run -> run.end() - run.start())
                .max()
                .orElse(0);
        String fence = "`".repeat(Math.max(3, longest + 1));
        return fence + "\n" + text + "\n" + fence;
    }

    private static String paragraphs(String... texts) {
        return Stream.of(texts).filter(text -> !text.isBlank()).collect(joining("\n\n"));
    }
}
