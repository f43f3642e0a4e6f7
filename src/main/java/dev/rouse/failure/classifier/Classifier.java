package dev.rouse.failure.classifier;

import dev.rouse.codingcli.CommandOutput;
import dev.rouse.failure.Category;
import dev.rouse.failure.Failure;
import dev.rouse.failure.Output;
import dev.rouse.failure.Progress;
import dev.rouse.failure.ReportedFailure;
import dev.rouse.failure.SafeText;
import dev.rouse.failure.Verdict;
import dev.rouse.failure.classifier.Finding.Standing;
import dev.rouse.failure.signature.LineWords;
import dev.rouse.failure.signature.Signature;
import dev.rouse.failure.signature.Signature.Weight;
import dev.rouse.failure.signature.SignatureMatch;
import dev.rouse.failure.signature.Statuses;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says what kind of failure an attempt met, weighing the evidence from the strongest down. */
public final class Classifier {

    private static final Pattern BLANK_LINE = Pattern.compile("\\n\\s*\\n");

    private final Evidence evidence;
    private final Envelope envelope;
    private final @Nullable ReportedFailure reported;
    private final EchoFilter echoes;
    private final String output;
    private final String errorOutput;

    private Classifier(Evidence evidence, Envelope envelope, @Nullable ReportedFailure reported) {
        this.evidence = evidence;
        this.envelope = envelope;
        this.reported = reported;
        this.echoes = new EchoFilter(evidence.senderTexts());
        this.output = evidence.output().excerpt();
        this.errorOutput = evidence.errorOutput().excerpt();
    }

    /** Empty when the attempt succeeded: a 2xx or exit 0, and no failure envelope. */
    public static Optional<Verdict> judge(Evidence evidence, Rules rules, Instant now) {
        Integer status = evidence.httpStatus();
        Integer exitCode = evidence.exitCode();
        boolean fine = status != null ? status / 100 == 2 : exitCode != null && exitCode == 0;
        Envelope envelope = Envelopes.in(evidence);
        return fine && !envelope.isPresent()
                ? Optional.empty()
                : Optional.of(new Classifier(evidence, envelope, null).verdict(rules, now));
    }

    /** For an attempt that is known to have failed. */
    public static Verdict classify(Evidence evidence, Rules rules, Instant now) {
        ReportedFailure reported = evidence.reported() == null && evidence.httpStatus() == null
                ? CommandOutput.closingFailureIn(evidence.output().excerpt())
                : evidence.reported();
        return new Classifier(evidence, Envelopes.in(evidence), reported).verdict(rules, now);
    }

    /** For an exception of the HTTP client. */
    public static Verdict classify(Throwable transportError, boolean requestSent) {
        return TransportErrors.classify(transportError, requestSent);
    }

    /** Loads the table and the patterns, which takes longer than any failure takes to read. */
    public static void rehearse() {
        Output text = Output.of("Error: status 429, token=x\nTry again at 3pm");
        classify(new Evidence(text, text, null, 1, null, List.of("error")), Rules.NONE, Instant.EPOCH);
    }

    private Verdict verdict(Rules rules, Instant now) {
        var stderr = new Transcript(errorOutput, echoes);
        var stdout = new Transcript(output, echoes);
        String report = reported == null ? "" : reported.message();
        Finding finding;
        if (!report.isEmpty()) {
            finding = findingInReport(report);
        } else if (envelope.isPresent() || reported != null) {
            finding = envelope.finding(echoes).or(stderr.finding());
        } else {
            finding = stderr.finding().or(findingIn(stdout));
        }
        List<String> stated =
                report.isEmpty() ? envelope.errorLines() : report.lines().toList();
        List<List<String>> texts = List.of(stated, stderr.lines(), stdout.lines());

        Decision decision = rules.decide(texts, envelope.errorTypes(), finding, echoes);
        decision = decision != null ? decision : envelope.byKnownType(finding);
        decision = decision != null ? decision : byReport(finding);
        decision = decision != null ? decision : byStatus(finding);
        decision = decision != null ? decision : byText(finding);
        return verdict(decision, statedWait(decision, finding, now));
    }

    /** A report's first paragraph is the error, and the rest is advice. */
    private static Finding findingInReport(String report) {
        String first = report.contains("</") ? report : BLANK_LINE.split(report, 2)[0];
        String sentence = ErrorSentence.of(first);
        Signature signature = SignatureMatch.in(new LineWords(sentence)).signature();
        if (!signature.weight().namesCause()) {
            Signature inAll = new Transcript(report, EchoFilter.NONE).finding().signature();
            signature = inAll.weight().compareTo(signature.weight()) < 0 ? inAll : signature;
        }
        return new Finding(signature, sentence, report, Standing.FINAL);
    }

    private @Nullable Decision byReport(Finding finding) {
        if (reported == null) {
            return null;
        }
        if (reported.category() != null) {
            return new Decision(reported.category(), "cli:" + reported.category(), finding.line());
        }
        Integer status = reported.status();
        Category ofStatus = status == null ? null : Statuses.ofHttp(status);
        if (status != null && ofStatus != null && !finding.signature().overrides(status)) {
            return new Decision(ofStatus, "cli:status_" + status, finding.line());
        }
        return !reported.message().isEmpty() && finding.weight().namesCause() ? byText(finding) : null;
    }

    /** Skips the search for echoes in a one-line reply whose status decides anyway, as an outage brings thousands. */
    private Finding findingIn(Transcript stdout) {
        Integer status = evidence.httpStatus();
        if (status != null && Statuses.ofHttp(status) != null && stdout.lines().size() == 1) {
            Finding asPrinted = new Transcript(output, EchoFilter.NONE).finding();
            if (!asPrinted.signature().overrides(status)) {
                return asPrinted;
            }
        }
        return stdout.finding();
    }

    private @Nullable Decision byStatus(Finding finding) {
        Integer status = evidence.httpStatus();
        Integer exitCode = evidence.exitCode();
        boolean specific = finding.weight() == Weight.SPECIFIC;
        Category category = status == null ? null : Statuses.ofHttp(status);
        if (status != null && category != null) {
            // A redirect's body is about another page, and the menus and footers of markup must not end retries.
            boolean page = isRedirect()
                    || (output.stripLeading().startsWith("<")
                            && !finding.signature().category().passes());
            return finding.signature().overrides(status) && !page
                    ? null
                    : new Decision(category, "http_status:" + status, finding.line());
        }
        category = exitCode == null ? null : Statuses.ofExit(exitCode);
        if (category == null || (specific && finding.standing() == Standing.FINAL)) {
            return null;
        }
        // What a killed command happened to print last is not why it failed.
        return new Decision(
                category, "exit_code:" + exitCode, finding.standing() == Standing.FINAL ? finding.line() : "");
    }

    private static Decision byText(Finding finding) {
        String rule = finding.weight() == Weight.NONE
                ? "none"
                : "text:" + finding.signature().name();
        return new Decision(finding.signature().category(), rule, finding.line());
    }

    private @Nullable Duration statedWait(Decision decision, Finding finding, Instant now) {
        Instant reset = reported == null ? null : reported.resetsAt();
        if (reset != null && reset.isAfter(now)) {
            return StatedWait.ofField(
                    String.valueOf(Duration.between(now, reset).toMillis() / 1000.0), now);
        }
        Duration wait = StatedWait.ofField(envelope.retryAfter(), now);
        wait = wait != null ? wait : StatedWait.ofField(evidence.retryAfter(), now);
        if (wait != null || decision.line().isEmpty()) {
            return wait;
        }
        String text = decision.line().equals(finding.line()) ? finding.context() : SafeText.line(decision.line());
        wait = StatedWait.inText(text, now);
        return wait == null || reported != null ? wait : StatedWait.inText(echoes.removeFrom(text), now);
    }

    private Verdict verdict(Decision decision, @Nullable Duration wait) {
        Category category = decision.category();
        Boolean stated = envelope.retryable();
        boolean uncertain = category == Category.UNKNOWN && stated == null;
        var failure = new Failure(
                category,
                stated != null ? stated : category.passes() || (category == Category.QUOTA && wait != null),
                uncertain,
                message(decision.rule().startsWith("agent:") ? ErrorSentence.of(decision.line()) : decision.line()),
                detail(),
                envelope.errorType(),
                envelope.errorCode(),
                evidence.httpStatus(),
                evidence.exitCode(),
                stated != null ? "envelope:retryable" : decision.rule());
        return new Verdict(failure, uncertain ? Progress.UNCERTAIN : Progress.FAILED, wait);
    }

    private String message(String line) {
        if (!line.trim().isBlank()) {
            return isRedirect() ? "HTTP " + evidence.httpStatus() + ": " + line : line;
        }
        Integer status = evidence.httpStatus();
        Integer exitCode = evidence.exitCode();
        if (status != null && status / 100 != 2) {
            return "HTTP " + status;
        }
        return exitCode != null && exitCode != 0 ? "Exit code " + exitCode : "The recipient failed and gave no reason";
    }

    /** The end of each stream, with room for both. */
    private String detail() {
        if (output.isBlank() || errorOutput.isBlank()) {
            return output.isBlank() ? errorOutput : output;
        }
        return SafeText.ends(output, errorOutput);
    }

    private boolean isRedirect() {
        Integer status = evidence.httpStatus();
        return status != null && status / 100 == 3;
    }
}
