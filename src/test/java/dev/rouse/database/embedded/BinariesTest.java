package dev.rouse.database.embedded;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Test;

class BinariesTest {

    @Test
    void aJarFromAnotherPlatformNamesTheProfileForAll() {
        assumeTrue(getClass().getResource("/postgres-windows-x86_64.txz") == null, "This build has Windows' database");

        assertThatThrownBy(() -> Binaries.archive("Windows 11", "amd64"))
                .hasMessageContainingAll("Windows 11 on amd64", "-Pall-platforms", "SPRING_DATASOURCE_URL");
    }

    @Test
    void aPlatformThatNoJarServesIsToldOnlyOfAnExternalDatabase() {
        assertThatThrownBy(() -> Binaries.archive("Linux", "s390x"))
                .hasMessageContainingAll("Linux on s390x", "SPRING_DATASOURCE_URL")
                .hasMessageNotContaining("all-platforms");
    }
}
