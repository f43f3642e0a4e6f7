-- An attempt that a runner has claimed, until it has reported its end. That may be long after the attempt is over.
create table runner_attempt (
    delivery_id uuid        not null,
    serial      integer     not null,
    claimed_at  timestamptz not null,
    -- A runner starts nothing before it has said so, which shows whether the answer to its claim arrived.
    begun       boolean     not null default false,
    -- The delivery as it was claimed, and the state of its session, as JSON.
    claim       text        not null,
    session     text,
    primary key (delivery_id, serial)
);
