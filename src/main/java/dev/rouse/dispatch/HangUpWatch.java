package dev.rouse.dispatch;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.OutputStream;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.DeferredResultProcessingInterceptor;
import org.springframework.web.context.request.async.WebAsyncUtils;

/**
 * Notices that the client of a long poll has closed its connection. Tomcat looks at the socket of a waiting request
 * only when it has a read listener; the end of the stream then shows as available input.
 */
final class HangUpWatch implements DeferredResultProcessingInterceptor, ReadListener {

    private final ServletInputStream input;
    private volatile boolean listening;
    private volatile boolean failed;

    HangUpWatch(HttpServletRequest request) throws IOException {
        input = unwrapped(request).getInputStream();
        input.transferTo(OutputStream.nullOutputStream());
        WebAsyncUtils.getAsyncManager(request).registerDeferredResultInterceptor(this, this);
    }

    // A wrapper may serve a copy of the body, which knows nothing of the socket.
    private static ServletRequest unwrapped(ServletRequest request) {
        return request instanceof ServletRequestWrapper wrapper ? unwrapped(wrapper.getRequest()) : request;
    }

    boolean hungUp() {
        try {
            return failed || (listening && input.available() > 0);
        } catch (IOException | IllegalStateException e) {
            return true;
        }
    }

    @Override
    public <T> void preProcess(NativeWebRequest request, DeferredResult<T> result) {
        if (!result.hasResult()) {
            input.setReadListener(this);
            listening = true;
        }
    }

    @Override
    public <T> void afterCompletion(NativeWebRequest request, DeferredResult<T> result) {
        failed = true;
    }

    @Override
    public void onError(Throwable failure) {
        failed = true;
    }

    @Override
    public void onDataAvailable() {}

    @Override
    public void onAllDataRead() {}
}
