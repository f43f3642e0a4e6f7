package dev.rouse.dashboard.page;

import dev.rouse.access.AdminKey;
import dev.rouse.access.Secrets;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Who is logged in. It is kept in the database, so that a login and a logout hold on every node. */
@Repository
class Logins {

    private static final String COOKIE = "rouse_session";
    private static final String IDLE = "interval '12 hours'";

    // An open page asks every two seconds, which need not be a write each time.
    private static final String USE = """
            with live as (
                select from login where signature = :signature and used_at > rouse_now() - %s
            ), renewed as (
                update login set used_at = rouse_now()
                where signature = :signature and used_at < rouse_now() - interval '1 minute' and exists(table live)
            )
            select exists(table live)
            """.formatted(IDLE);

    private final AdminKey adminKey;
    private final JdbcClient jdbc;

    Logins(AdminKey adminKey, JdbcClient jdbc) {
        this.adminKey = adminKey;
        this.jdbc = jdbc;
    }

    void begin(HttpServletRequest request, HttpServletResponse response) {
        forget(request);
        jdbc.sql("delete from login where used_at <= rouse_now() - " + IDLE).update();
        String token = Secrets.urlSafe(Secrets.random());
        jdbc.sql("insert into login values (?, rouse_now())")
                .param(adminKey.sign(token))
                .update();
        Cookies.write(request, response, COOKIE, token);
    }

    boolean isLoggedIn(HttpServletRequest request) {
        return signatureOf(request)
                .map(signature -> jdbc.sql(USE)
                        .param("signature", signature)
                        .query(Boolean.class)
                        .single())
                .orElse(false);
    }

    void end(HttpServletRequest request, HttpServletResponse response) {
        forget(request);
        Cookies.write(request, response, COOKIE, null);
    }

    private void forget(HttpServletRequest request) {
        signatureOf(request)
                .ifPresent(signature -> jdbc.sql("delete from login where signature = ?")
                        .param(signature)
                        .update());
    }

    private Optional<String> signatureOf(HttpServletRequest request) {
        return Cookies.read(request, COOKIE).map(adminKey::sign);
    }
}
