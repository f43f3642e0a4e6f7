package dev.rouse;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PackageOrderTest {

    private static final List<String> ORDER = List.of(
            "failure",
            "failure.signature",
            "codingcli",
            "failure.classifier",
            "process",
            "problem",
            "json",
            "template",
            "command",
            "concurrent",
            "web",
            "settings",
            "database.embedded",
            "database",
            "paging",
            "access",
            "agent.policy",
            "agent.hold",
            "agent",
            "agent.key",
            "delivery",
            "delivery.queue",
            "delivery.admission",
            "delivery.alert",
            "delivery.settlement",
            "cluster",
            "manual",
            "delivery.api",
            "maintenance",
            "session",
            "transport.http",
            "transport",
            "output",
            "usage",
            "dispatch",
            "pull",
            "runner.api",
            "trigger",
            "inbox",
            "workflow.plan",
            "workflow.run",
            "workflow.api",
            "source",
            "schedule",
            "hook",
            "admin",
            "metrics",
            "startup",
            "openapi",
            "dashboard.page",
            "dashboard",
            "mcp",
            "client",
            "runner",
            "commandline.terminal",
            "commandline");
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            // What Spring generates while the jar is built.
            .withImportOption(location -> !location.contains("__"))
            .importPackages("dev.rouse");

    @Test
    void eachPackageUsesOnlyThoseBeforeIt() {
        for (int i = 1; i < ORDER.size(); i++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(ORDER.subList(0, i)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(ORDER.subList(i, ORDER.size())))
                    .check(SOURCE);
        }
    }

    @Test
    void everyPackageHasItsPlaceInTheOrder() {
        classes()
                .that()
                .resideOutsideOfPackage("dev.rouse")
                .should()
                .resideInAnyPackage(packages(ORDER))
                .check(SOURCE);
    }

    @Test
    void noPackageHasMoreThanTwentyFiveFiles() {
        Map<String, Long> files = SOURCE.stream()
                .filter(type -> type.isTopLevelClass() && type.getPackageName().startsWith("dev.rouse."))
                .collect(groupingBy(JavaClass::getPackageName, counting()));
        assertThat(files).allSatisfy((name, count) -> assertThat(count).as(name).isLessThanOrEqualTo(25));
    }

    @Test
    void classifyingNeedsNoFrameworkFilesOrClock() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.rouse.failure..", "dev.rouse.codingcli")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.springframework..", "java.nio.file..", "java.sql..")
                .orShould()
                .callMethod(Instant.class, "now")
                .check(SOURCE);
    }

    @Test
    void runningACommandNeedsNoFrameworkOrDatabase() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.rouse.command", "dev.rouse.process")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.springframework..", "java.sql..")
                .check(SOURCE);
    }

    private static String[] packages(List<String> names) {
        return names.stream().map(name -> "dev.rouse." + name).toArray(String[]::new);
    }
}
