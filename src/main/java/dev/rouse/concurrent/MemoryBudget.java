package dev.rouse.concurrent;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/**
 * The heap that a node may fill with data in transit. No method blocks.
 *
 * <p>Half of the budget is divided into a reserve for each {@link Use}, so that none can starve another, and the
 * rest is shared. A lease grows step by step only while shared memory is plentiful. After that it is granted all that
 * it may ever need in one step, so leases that are half full cannot deadlock on each other.
 */
@Component
public final class MemoryBudget {

    public enum Use {
        REQUEST_BODIES,
        API_REPLIES,
        /** The connections and messages of running attempts. */
        CALLS,
        /** Recipients' replies, as they arrive. */
        HTTP_REPLIES,
        COMMAND_OUTPUT,
        /** What commands have printed, until it is stored for others to read. */
        LIVE_OUTPUT,
        /** Outcomes, from when they are parsed until they are stored. */
        OUTCOMES;

        /** Whether whoever waits is a client, who gets a 503 in the end. */
        private boolean mayBeRefused() {
            return this == REQUEST_BODIES || this == API_REPLIES;
        }
    }

    private static final long SMALL_BYTES = 256 * 1024;

    private record Request(long bytes, CompletableFuture<Void> granted) {}

    private static final class Account {
        private final Map<Lease, Request> waiting = new LinkedHashMap<>();
        /** Held by leases that need no more, and so will be closed without waiting here again. */
        private long committed;

        private final Use use;

        Account(Use use) {
            this.use = use;
        }
    }

    private final List<Account> accounts =
            Stream.of(Use.values()).map(Account::new).toList();
    private final long reserve;
    private final long shared;
    /** Kept for small requests, so that they do not queue behind large ones. */
    private final long express;
    /** Held by leases that may ask for more. It always counts as shared memory. */
    private long provisional;
    /** Granted by {@link Lease#tryOverdraw}, on top of the budget. */
    private long overdrawn;

    @Autowired
    MemoryBudget() {
        this(Runtime.getRuntime().maxMemory() / 2);
    }

    public MemoryBudget(long bytes) {
        reserve = bytes / 2 / accounts.size();
        express = bytes / 32;
        shared = bytes / 2 - express;
    }

    /** An empty lease, which costs nothing until it reserves. */
    public Lease lease(Use use) {
        return new Lease(account(use));
    }

    /** How much a use can take on an idle node. */
    public long limit() {
        return reserve + shared;
    }

    /** The bytes that all leases hold. */
    public synchronized long used() {
        return provisional
                + overdrawn
                + accounts.stream().mapToLong(account -> account.committed).sum();
    }

    /** The memory of one request, reply or attempt. */
    public final class Lease implements AutoCloseable {

        private final Account account;
        private long provisionalBytes;
        private long committedBytes;
        private long overdrawnBytes;
        private boolean closed;

        private Lease(Account account) {
            this.account = account;
        }

        /** Reserves all that this lease will need. */
        public CompletableFuture<Void> reserve(long bytes) {
            return reserve(bytes, bytes);
        }

        /**
         * Grows the lease to {@code bytes} in all. Ask again only once the future has completed.
         *
         * @param most the size that the lease will never ask to exceed
         * @return complete at once if there is room. Otherwise the thread that frees the room completes it, in the
         *     order of asking, so what depends on it must be brief. Closing the lease cancels it.
         */
        public CompletableFuture<Void> reserve(long bytes, long most) {
            var granted = new CompletableFuture<Void>();
            synchronized (MemoryBudget.this) {
                long step = bytes - provisionalBytes - committedBytes;
                long rest = most - provisionalBytes - committedBytes;
                if (closed) {
                    granted.cancel(false);
                } else if (step <= 0) {
                    granted.complete(null);
                } else if (fitsExpress(rest, 1)) {
                    commit(rest);
                    granted.complete(null);
                } else if (step < rest && sharedInUse() + step <= shared / 2) {
                    provisionalBytes += step;
                    provisional += step;
                    granted.complete(null);
                } else if (account.waiting.isEmpty() && fits(account, rest)) {
                    commit(rest);
                    granted.complete(null);
                } else {
                    account.waiting.put(this, new Request(rest, granted));
                }
            }
            return granted;
        }

        /**
         * Reserves all that an empty lease will need, unless it would have to wait. Large requests are refused first:
         * one is granted only if there is room for it {@code headroom} times, or its use holds nothing yet.
         */
        public boolean tryReserve(long bytes, int headroom) {
            return tryReserve(bytes, headroom, 1);
        }

        /** @param expressShare how far, from 0 to 1, it may fill what is kept for small requests */
        public boolean tryReserve(long bytes, int headroom, double expressShare) {
            synchronized (MemoryBudget.this) {
                boolean granted = !closed
                        && (fits(account, Math.min(bytes * headroom, limit() * 3 / 4))
                                || fitsExpress(bytes, expressShare));
                if (granted) {
                    commit(bytes);
                }
                return granted;
            }
        }

        /**
         * For a request that was refused and must not starve, since small ones can take memory as fast as it is freed.
         * Together such requests may exceed the budget by as much as is kept for small ones.
         */
        public boolean tryOverdraw(long bytes) {
            synchronized (MemoryBudget.this) {
                boolean granted = !closed && overdrawn + bytes <= express;
                if (granted) {
                    overdrawnBytes += bytes;
                    overdrawn += bytes;
                }
                return granted;
            }
        }

        public boolean isOverdrawn() {
            synchronized (MemoryBudget.this) {
                return overdrawnBytes > 0;
            }
        }

        /** Sets the final size to what is really held, without waiting, even if that overdraws the budget. */
        public void resize(long bytes) {
            settle(bytes, false);
        }

        /** Gives everything back. It may be called more than once. */
        @Override
        public void close() {
            settle(0, true);
        }

        private void settle(long bytes, boolean closing) {
            Request abandoned;
            List<Request> granted;
            synchronized (MemoryBudget.this) {
                if (closed) {
                    return;
                }
                closed = closing;
                abandoned = account.waiting.remove(this);
                provisional -= provisionalBytes;
                provisionalBytes = 0;
                overdrawn -= overdrawnBytes;
                overdrawnBytes = 0;
                commit(bytes - committedBytes);
                granted = grantWaiting();
            }
            if (abandoned != null) {
                abandoned.granted().cancel(false);
            }
            granted.forEach(request -> request.granted().complete(null));
        }

        private void commit(long bytes) {
            committedBytes += bytes;
            account.committed += bytes;
        }
    }

    private List<Request> grantWaiting() {
        List<Request> granted = new ArrayList<>();
        for (Account account : accounts) {
            Iterator<Map.Entry<Lease, Request>> queue =
                    account.waiting.entrySet().iterator();
            while (queue.hasNext()) {
                Map.Entry<Lease, Request> first = queue.next();
                if (!fits(account, first.getValue().bytes())) {
                    break;
                }
                first.getKey().commit(first.getValue().bytes());
                granted.add(first.getValue());
                queue.remove();
            }
        }
        return granted;
    }

    // However large, one request of each use is served, or it would wait for ever. One that may be refused overdraws
    // the budget only while little of it is in use.
    private boolean fits(Account account, long bytes) {
        return bytes <= availableTo(account)
                || (account.committed == 0 && (!account.use.mayBeRefused() || sharedInUse() <= shared / 2));
    }

    private boolean fitsExpress(long bytes, double share) {
        return bytes <= Math.min(SMALL_BYTES, express / 16) && sharedInUse() + bytes <= shared + share * express;
    }

    private long availableTo(Account account) {
        return Math.max(0, reserve - account.committed) + Math.max(0, shared - sharedInUse());
    }

    private long sharedInUse() {
        long bytes = provisional;
        for (Account account : accounts) {
            bytes += Math.max(0, account.committed - reserve);
        }
        return bytes;
    }

    @SuppressWarnings("EnumOrdinal") // The list was made from the constants.
    private Account account(Use use) {
        return accounts.get(use.ordinal());
    }
}
