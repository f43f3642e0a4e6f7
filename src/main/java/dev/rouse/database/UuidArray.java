package dev.rouse.database;

import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgArray;
import org.springframework.jdbc.support.SqlValue;

/** A {@code uuid[]} parameter in PostgreSQL's binary form. The driver would send text, which the server parses slowly. */
final class UuidArray implements SqlValue {
    private static final int HEADER_BYTES = 5 * Integer.BYTES;
    private static final int UUID_BYTES = 2 * Long.BYTES;
    private static final int NULL_LENGTH = -1;

    private final @Nullable UUID[] ids;

    UuidArray(@Nullable UUID[] ids) {
        this.ids = ids;
    }

    @Override
    public void setValue(PreparedStatement statement, int index) throws SQLException {
        ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + ids.length * (Integer.BYTES + UUID_BYTES));
        // One dimension, which may hold nulls; the type; the length and the first subscript.
        bytes.putInt(1).putInt(1).putInt(Oid.UUID).putInt(ids.length).putInt(1);
        for (UUID id : ids) {
            if (id == null) {
                bytes.putInt(NULL_LENGTH);
            } else {
                bytes.putInt(UUID_BYTES).putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
            }
        }
        BaseConnection connection = statement.getConnection().unwrap(BaseConnection.class);
        statement.setArray(
                index, new PgArray(connection, Oid.UUID_ARRAY, Arrays.copyOf(bytes.array(), bytes.position())));
    }

    @Override
    public void cleanup() {}
}
