package dev.rouse.output;

import static dev.rouse.command.RunListener.Stream.STDERR;
import static dev.rouse.command.RunListener.Stream.STDOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.agent.policy.Rerun;
import dev.rouse.concurrent.MemoryBudget;
import dev.rouse.failure.KnownSecrets;
import dev.rouse.testing.Samples;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class UnsentOutputTest {

    private static final String SECRET = "Zq7-live-output-0123456789-secret";
    private static final String KEY = "rouse_attempt_" + UUID.randomUUID() + "_1_k_" + "aB3-".repeat(10) + "xyz";

    private final MemoryBudget budget = new MemoryBudget(64 << 20);
    private final UnsentOutput unsent = new UnsentOutput(
            OutputOwner.of(Samples.running(1, Rerun.ALWAYS)), budget.lease(MemoryBudget.Use.LIVE_OUTPUT));
    private final NavigableMap<Long, String> stored = new TreeMap<>();

    @BeforeAll
    static void knowTheSecret() {
        KnownSecrets.keep(SECRET);
    }

    @Test
    void aSecretIsMaskedWhereverAPauseSplitsIt() {
        for (String secret : List.of(SECRET, KEY)) {
            for (int split = 1; split < secret.length(); split++) {
                stored.clear();
                print("is " + secret.substring(0, split));
                store();
                print(secret.substring(split) + " too\n");
                store();

                assertThat(text()).matches("is (Z|Zq|Zq7|rouse_attempt_)?\\*\\*\\* too\n");
            }
        }
    }

    @Test
    void noPieceOfAFloodWithoutLinesHoldsPartOfASecretOrOfACharacter() {
        var random = new Random(7);
        String all = (SECRET + "😀" + KEY + "é").repeat(20_000);
        for (int from = 0; from < all.length(); ) {
            int to = Math.min(all.length(), from + 1 + random.nextInt(9_000));
            to += to < all.length() && Character.isLowSurrogate(all.charAt(to)) ? 1 : 0;
            print(all.substring(from, to));
            from = to;
        }
        unsent.finish();
        store();

        assertThat(stored.values())
                .hasSizeGreaterThan(20)
                .allMatch(piece ->
                        piece.replaceAll("\\*\\*\\*|😀|rouse_attempt_|é", "").isEmpty());
        assertThat(stored.lastKey() - stored.firstKey()).isBetween(240L * 1024, 256L * 1024);
    }

    @Test
    void aSecretOfSeveralLinesIsMaskedAndALineThatIsNotFinishedIsShown() {
        KnownSecrets.keep("first-line-of-a-key\nsecond-line-of-a-key");
        print("first-line-of-a-key\n");
        store();
        print("second-line-of-a-key\nWorking on Z");
        store();

        assertThat(text()).isEqualTo("***\nWorking on Z");
    }

    @Test
    void theStreamsKeepTheirOrderAndEndlessTurnsMakeFewPieces() {
        print("a");
        unsent.append(STDERR, "b", Samples.NOW);
        print("c");
        store();
        assertThat(stored.values()).containsExactly("a", "b", "c");

        for (int i = 0; i < 100_000; i++) {
            unsent.append(i % 2 == 0 ? STDOUT : STDERR, ".", Samples.NOW);
        }
        unsent.finish();
        store();
        assertThat(text()).hasSize(100_003);
        assertThat(stored).hasSizeLessThan(200);
    }

    @Test
    void aFloodSendsItsNewestShareFirstAndTheRestWhenItEnds() {
        IntStream.range(0, 100_000).forEach(n -> print("line " + n + "\n"));

        store(8_192);
        assertThat(text()).endsWith("line 99999\n").hasSizeLessThan(16_000);
        assertThat(budget.used()).isPositive();

        unsent.finish();
        store(8_192);
        assertThat(text()).hasSizeGreaterThanOrEqualTo(UnsentOutput.KEPT_BYTES);
        assertThat(text().lines()
                        .map(line -> Integer.parseInt(line.substring(5)))
                        .toList())
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(budget.used()).isZero();
    }

    @Test
    void withoutMemoryItKeepsLessAndDoesNotWait() {
        budget.lease(MemoryBudget.Use.LIVE_OUTPUT).resize(64 << 20);

        print("x".repeat(1 << 20) + "end");
        store();

        assertThat(text()).endsWith("end").hasSizeBetween(16_000, 25_000);
    }

    private void print(String text) {
        unsent.append(STDOUT, text, Samples.NOW);
    }

    private void store() {
        store(Integer.MAX_VALUE);
    }

    private void store(int share) {
        List<UnsentOutput.Row> rows = unsent.next(share);
        rows.forEach(row -> stored.put(row.endOffset(), row.piece().masked()));
        unsent.forget(rows);
    }

    private String text() {
        return String.join("", stored.values());
    }
}
