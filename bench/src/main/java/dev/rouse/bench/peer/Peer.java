package dev.rouse.bench.peer;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.logging.LogLevel;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import java.time.Duration;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;

/** db-scheduler, set up for throughput. */
@SpringBootApplication(proxyBeanMethods = false)
public class Peer {
    static final int THREADS = 100;

    public static void main(String[] args) {
        SpringApplication.run(Peer.class, args);
    }

    @Bean(initMethod = "start")
    @DependsOnDatabaseInitialization
    Scheduler scheduler(DataSource dataSource, Webhooks webhooks) {
        return Scheduler.create(dataSource, webhooks.task())
                .threads(THREADS)
                .pollUsingLockAndFetch(1.0, 4.0)
                .pollingInterval(Duration.ofMillis(100))
                .enableImmediateExecution()
                .serializer(new BytesAsTheyAre())
                .failureLogging(LogLevel.OFF, false)
                .build();
    }

    /** A task's data is the request body to send, so there is nothing to convert. */
    private static final class BytesAsTheyAre implements Serializer {
        @Override
        public byte[] serialize(Object data) {
            return (byte[]) data;
        }

        @Override
        public <T> T deserialize(Class<T> type, byte[] data) {
            return type.cast(data);
        }
    }
}
