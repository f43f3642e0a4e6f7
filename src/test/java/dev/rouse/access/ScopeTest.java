package dev.rouse.access;

import static dev.rouse.testing.Checked.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.WithSender;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScopeTest extends WithSender {

    private record Sent(String id, String from, String to) {}

    private final List<String> agents = List.of(sender, admin.newAgent("{}"), admin.newAgent("{}"));

    @Test
    void everyPairOfFiltersListsWhatMatchesAndIsTheCallersOwnInOrder() {
        List<Sent> sent = agents.stream()
                .flatMap(from -> agents.stream()
                        .map(to -> new Sent(admin.send(trigger(to, "'from': '" + from + "'")), from, to)))
                .toList();
        List<String> choices = Stream.concat(Stream.of(""), agents.stream()).toList();

        for (String to : choices) {
            for (String from : choices) {
                List<String> expected = sent.stream()
                        .filter(one -> one.to().equals(sender) || one.from().equals(sender))
                        .filter(one -> to.isEmpty() || one.to().equals(to))
                        .filter(one -> from.isEmpty() || one.from().equals(from))
                        .map(Sent::id)
                        .toList();
                String filters = (to.isEmpty() ? "" : "&to=" + to) + (from.isEmpty() ? "" : "&from=" + from);

                assertThat(texts(api.items("deliveries?order=oldest" + filters), "/id"))
                        .as(filters)
                        .isEqualTo(expected);
                assertThat(texts(api.items("deliveries?order=newest&limit=1" + filters), "/id"))
                        .as(filters)
                        .isEqualTo(expected.subList(Math.max(0, expected.size() - 1), expected.size()));
            }
        }
    }
}
