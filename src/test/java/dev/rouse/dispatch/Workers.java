package dev.rouse.dispatch;

import dev.rouse.testing.Api;
import dev.rouse.testing.TestRouse;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Makes pull agents on the shared Rouse, and clears up after them. */
final class Workers implements AfterEachCallback {

    private final Api admin = TestRouse.shared().admin();
    private final List<Worker> made = new ArrayList<>();

    Worker with(String... fields) {
        Worker worker = Worker.create(admin, fields);
        made.add(worker);
        return worker;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        made.forEach(worker -> worker.clear(admin));
    }
}
