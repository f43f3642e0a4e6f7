package dev.rouse.startup;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import dev.rouse.concurrent.BackgroundLoop;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.LoggerFactory;

/** Gives memory back to the operating system when the node has nothing to do. The JVM alone would keep it. */
public final class IdleMemory {
    private static final Duration PERIOD = Duration.ofSeconds(3);
    private static final Duration IDLE_CPU = PERIOD.dividedBy(10);
    // A full collection pauses the node, so it must be rare, and worth it.
    private static final Duration BETWEEN_COLLECTIONS = Duration.ofMinutes(5);
    private static final double WORTHWHILE_GROWTH = 1.25;

    /** What a node has done since it started. */
    record Work(double deliveries, Duration cpu) {
        boolean isIdleSince(Work before) {
            return deliveries == before.deliveries && cpu.minus(before.cpu).compareTo(IDLE_CPU) < 0;
        }
    }

    private final MeterRegistry meters;
    private Work last = new Work(-1, Duration.ZERO);
    private long heapAfterCollection;
    private long nextCollection = System.nanoTime();

    private IdleMemory(MeterRegistry meters) {
        this.meters = meters;
    }

    /** For as long as the process lives. Only HotSpot has the options that this needs. */
    public static void watch(MeterRegistry meters) {
        if (System.getProperty("java.vm.name").contains("Server VM")) {
            new BackgroundLoop("rouse-idle-memory", new IdleMemory(meters)::step).start();
        }
    }

    private Duration step() {
        Work before = last;
        last = work();
        if (last.isIdleSince(before)) {
            if (isCollectionDue()) {
                shrinkHeap();
                heapAfterCollection = Runtime.getRuntime().totalMemory();
                nextCollection = System.nanoTime() + BETWEEN_COLLECTIONS.toNanos();
            }
            trimNativeHeap();
        }
        return PERIOD;
    }

    private boolean isCollectionDue() {
        return System.nanoTime() - nextCollection >= 0
                && Runtime.getRuntime().totalMemory() > heapAfterCollection * WORTHWHILE_GROWTH;
    }

    private Work work() {
        return new Work(
                Stream.of("rouse.deliveries.accepted", "rouse.outcomes")
                        .flatMap(name -> meters.find(name).counters().stream())
                        .mapToDouble(Counter::count)
                        .sum(),
                ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO));
    }

    /** The usual ratios return afterwards, since a heap that is kept tight would be slow under load. */
    private static void shrinkHeap() {
        var jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        VMOption min = jvm.getVMOption("MinHeapFreeRatio");
        VMOption max = jvm.getVMOption("MaxHeapFreeRatio");
        jvm.setVMOption(min.getName(), "0");
        jvm.setVMOption(max.getName(), "10");
        System.gc();
        jvm.setVMOption(max.getName(), max.getValue());
        jvm.setVMOption(min.getName(), min.getValue());
    }

    /** As {@code jcmd PID System.trim_native_heap} does. It returns mostly what the compilers have freed. */
    private static void trimNativeHeap() {
        try {
            var commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
            ManagementFactory.getPlatformMBeanServer().invoke(commands, "systemTrimNativeHeap", null, null);
        } catch (JMException e) {
            LoggerFactory.getLogger(IdleMemory.class).debug("This JVM cannot trim its native heap", e);
        }
    }
}
