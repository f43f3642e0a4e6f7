package dev.rouse.hook;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.agent.Agent;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.Priority;
import dev.rouse.delivery.ResultMasking;
import dev.rouse.delivery.alert.Alert;
import dev.rouse.delivery.alert.AlertType;
import dev.rouse.delivery.alert.Alerts;
import dev.rouse.failure.KnownSecrets;
import dev.rouse.json.RawJson;
import dev.rouse.source.SendError;
import dev.rouse.source.SourceSender;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Keeps a verified request that could not be sent, as a notice to the hook's sender. */
@Component
class HookFailures {

    /** Any other header may hold a credential. */
    private static final List<String> KEPT_HEADERS = List.of("Content-Type", "User-Agent", GitHub.EVENT);

    @JsonInclude(JsonInclude.Include.NON_NULL)
    private record Payload(
            String hook,
            @Nullable String eventId,
            @JsonUnwrapped SendError error,
            @Nullable Map<String, String> headers,
            @Nullable RawJson body) {}

    private final SourceSender sender;
    private final Alerts alerts;
    private final RetryingTransactions transactions;

    HookFailures(SourceSender sender, Alerts alerts, RetryingTransactions transactions) {
        this.sender = sender;
        this.alerts = alerts;
        this.transactions = transactions;
    }

    /** An event that fails again when it is sent again brings no second notice. */
    HookOutcome keep(Hook hook, HookRequest request, RawJson body, @Nullable String eventId, SendError error) {
        Map<String, String> headers = new LinkedHashMap<>();
        KEPT_HEADERS.forEach(name -> Optional.ofNullable(request.header(name))
                .ifPresent(value -> headers.put(name.toLowerCase(Locale.ROOT), KnownSecrets.mask(value))));
        String subject = "Hook %s could not send".formatted(hook.name());
        String content = subject + " a request: " + error.error();
        var payload = new Payload(hook.name(), eventId, error, headers, ResultMasking.mask(body));
        var notice = new Message("hook_failed", Priority.HIGH, null, subject, content, RawJson.of(payload));
        var alert = new Alert(
                AlertType.HOOK_FAILED, content, RawJson.of(new Payload(hook.name(), eventId, error, null, null)));
        // Made outside the transaction, so that a replay sends one notice.
        String once = "hook:%s:%s".formatted(hook.name(), requireNonNullElse(eventId, UUID.randomUUID()));
        return transactions.inTransaction(() -> {
            Agent owner = sender.ownerOf(hook.spec().from());
            sender.notify(owner, notice, once);
            alerts.raise(owner, List.of(alert));
            return HookOutcome.of(error);
        });
    }
}
