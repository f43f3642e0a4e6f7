package dev.rouse.transport.http;

import java.net.URI;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.impl.DefaultSchemePortResolver;
import org.apache.hc.client5.http.routing.RoutingSupport;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.Method;
import org.apache.hc.core5.http.URIScheme;
import org.apache.hc.core5.http.message.BasicHttpRequest;
import org.apache.hc.core5.net.URIAuthority;

/**
 * A parsed URL.
 *
 * @param host with its port, stated or not
 * @param authority as the URL states it, for the Host header
 */
public record Target(HttpHost host, URIAuthority authority, String path) {

    public static Target of(String url) {
        var request =
                new BasicHttpRequest(Method.POST, URI.create(URI.create(url).toASCIIString()));
        var host = new HttpHost(request.getScheme(), request.getAuthority());
        return new Target(
                RoutingSupport.normalize(host, DefaultSchemePortResolver.INSTANCE),
                request.getAuthority(),
                request.getPath());
    }

    public BasicHttpRequest request(String method) {
        return new BasicHttpRequest(method, host.getSchemeName(), authority, path);
    }

    boolean isSecure() {
        return URIScheme.HTTPS.same(host.getSchemeName());
    }

    Route direct() {
        return new Route(new HttpRoute(host, null, isSecure()), null);
    }
}
