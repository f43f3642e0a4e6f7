package shop;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class Orders {
    private final JdbcClient jdbc;

    Orders(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** The mailer hears of the order if, and only if, all three statements are committed. */
    @Transactional
    public long place(String item) {
        long id = jdbc.sql("insert into orders (item) values (?) returning id")
                .param(item)
                .query(Long.class)
                .single();

        jdbc.sql("""
                select rouse_data.rouse_send(json_build_object(
                    'from', 'shop', 'to', 'mailer', 'type', 'order_placed',
                    'payload', json_build_object('order', :id, 'item', :item)))
                """).param("id", id).param("item", item).query(String.class).single();

        // Fails when the item is sold out, which also takes the trigger back.
        jdbc.sql("update stock set count = count - 1 where item = ?")
                .param(item)
                .update();
        return id;
    }
}
