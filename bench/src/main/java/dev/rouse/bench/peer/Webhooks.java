package dev.rouse.bench.peer;

import com.github.kagkarlsson.scheduler.task.FailureHandler.MaxRetriesFailureHandler;
import com.github.kagkarlsson.scheduler.task.FailureHandler.OnFailureRetryLater;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hc.client5.http.classic.HttpClient;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.springframework.stereotype.Component;

/** The peer's one task: POST a body to an agent, in up to three attempts a second apart. */
@Component
class Webhooks {
    private static final char ID_SEPARATOR = ':';

    private final Map<String, URI> urls = new ConcurrentHashMap<>();
    private final HttpClient client = HttpClients.createMinimal(PoolingHttpClientConnectionManagerBuilder.create()
            .setMaxConnPerRoute(Peer.THREADS)
            .setMaxConnTotal(2 * Peer.THREADS)
            .build());
    private final OneTimeTask<byte[]> task = Tasks.oneTime("deliver", byte[].class)
            .onFailure(new MaxRetriesFailureHandler<>(2, new OnFailureRetryLater<>(Duration.ofSeconds(1))))
            .execute((delivery, context) -> post(delivery));

    OneTimeTask<byte[]> task() {
        return task;
    }

    void register(String agent, URI url) {
        urls.put(agent, url);
    }

    TaskInstance<byte[]> delivery(String triggerId, String agent, byte[] body) {
        return task.instance(triggerId + ID_SEPARATOR + agent, body);
    }

    private void post(TaskInstance<byte[]> delivery) {
        String id = delivery.getId();
        var request = new HttpPost(urls.get(id.substring(id.indexOf(ID_SEPARATOR) + 1)));
        request.setEntity(new ByteArrayEntity(delivery.getData(), ContentType.APPLICATION_JSON));
        try {
            int status = client.execute(request, HttpResponse::getCode);
            if (status >= 300) {
                throw new IllegalStateException("The recipient answered " + status);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
