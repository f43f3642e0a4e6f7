-- A delivery's id is its trigger's id with the recipient's number in the last four bytes. The primary key is thus
-- the per-recipient key, and a trigger's deliveries and events lie between its id and that of recipient -1.
create function delivery_id(trigger_id uuid, recipient integer) returns uuid
    language sql immutable
    return encode(overlay(uuid_send(trigger_id) placing int4send(recipient) from 13), 'hex')::uuid;

-- Subject and content are bytes and the payload is text: text refuses NUL, and jsonb reorders keys.
create table trigger (
    id          uuid        primary key,
    created_at  timestamptz not null,
    sender_id   integer     not null,
    priority    integer     not null,
    hops        integer     not null,
    size        integer     not null,
    workflow_id uuid,
    source_id   text collate "C",
    type        text        not null,
    thread_key  text collate "C",
    traceparent text,
    terms       text,
    subject     bytea,
    content     bytea,
    payload     text
);
-- The default method is several times slower, but not every build of PostgreSQL has this one.
do $$
begin
    alter table trigger alter content set compression lz4, alter payload set compression lz4;
exception when feature_not_supported then
end
$$;
create unique index trigger_source on trigger (sender_id, source_id) where source_id is not null;
create index trigger_thread on trigger (thread_key, id) where thread_key is not null;

-- Who has sent or received in a thread. Agent 0 is a member of them all, which gives the admin's list.
create table thread_member (
    thread_key       text collate "C" not null,
    agent_id         integer          not null,
    first_trigger_id uuid             not null,
    primary key (thread_key, agent_id)
);
create index thread_member_agent on thread_member (agent_id, first_trigger_id);

-- The retry table: every delivery that has not ended. Dispatch reads nothing else, so history never slows it.
create table open_delivery (
    id           uuid             primary key,
    trigger_id   uuid             not null,
    -- The delivery's place in line: when it was accepted, or became due if it was delayed.
    position     timestamptz      not null,
    due_at       timestamptz      not null,
    expires_at   timestamptz      not null,
    timeout_ms   bigint           not null,
    recipient_id integer          not null,
    sender_id    integer          not null,
    priority     integer          not null,
    size         integer          not null,
    max_attempts integer          not null,
    attempt      integer          not null,
    -- Counts starts and never resets: it guards every outcome.
    serial       integer          not null,
    round        integer          not null default 1,
    refunds      integer          not null default 0,
    -- Waits for an earlier delivery of its thread, and is kept out of the pollers' index meanwhile.
    behind       boolean          not null default false,
    stated_wait  boolean          not null default false,
    state        text collate "C" not null,
    -- The trigger's, so that an inbox can be filtered by it without reading the triggers.
    type         text collate "C" not null,
    rerun        text             not null,
    backoff      text             not null,
    node_id      uuid,
    -- This and heard_at are set exactly while an attempt runs.
    node         text,
    started_at   timestamptz,
    -- Set exactly while an attempt runs that reports by token, and so outlives the node that started it.
    heartbeat_ms bigint,
    heard_at     timestamptz,
    thread_key   text collate "C",
    workflow_id  uuid,
    category     text collate "C",
    last_error   text,
    constraint open_delivery_state check (case state
        when 'queued' then attempt = 0
        when 'running' then attempt between 1 and max_attempts and started_at is not null
        when 'retrying' then attempt < max_attempts and last_error is not null
        else false end)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 20000, vacuum_truncate = false);

-- The table is often empty when a statement is planned, and all indexes then look alike to the planner. So "waiting" is
-- spelt in three ways (node, heard_at, state), and each poller's statement can use only the index made for it.
create index open_delivery_running on open_delivery (recipient_id) where state = 'running';
create index open_delivery_by_token on open_delivery (recipient_id) where heartbeat_ms is not null;
create index open_delivery_next on open_delivery (recipient_id, state, priority, due_at, id)
    where node is null and not behind;
create index open_delivery_expiry on open_delivery (state, expires_at) where heard_at is null;
-- Here and below, the columns after the id let a list pass over rows in the index, without reading them.
create index open_delivery_recipient on open_delivery (recipient_id, id, sender_id, type) where state <> 'running';
create index open_delivery_sender on open_delivery (sender_id, id) where state <> 'running';
create index open_delivery_retry on open_delivery (due_at, id) where state = 'retrying';
create index open_delivery_category on open_delivery (category) where category is not null;
create index open_delivery_thread on open_delivery (thread_key, recipient_id, (state = 'queued'), position, id)
    where thread_key is not null;
create unique index open_delivery_thread_running on open_delivery (recipient_id, thread_key)
    where thread_key is not null and state = 'running';

-- The one delivery of a thread that may run: the one already begun, or else the first in line.
create function thread_head(recipient integer, thread text) returns uuid
    language plpgsql stable strict as
$$
begin
    return (select id
            from open_delivery
            where thread_key = thread and recipient_id = recipient
            order by state = 'queued', position, id
            limit 1);
end
$$;

create table ended_delivery (
    id               uuid             primary key,
    trigger_id       uuid             not null,
    ended_at         timestamptz      not null,
    recipient_id     integer          not null,
    sender_id        integer          not null,
    max_attempts     integer          not null,
    attempt          integer          not null,
    serial           integer          not null,
    round            integer          not null,
    read             boolean          not null,
    result_truncated boolean          not null,
    state            text collate "C" not null,
    type             text collate "C" not null,
    thread_key       text collate "C",
    category         text collate "C",
    last_error       text,
    result           text,
    constraint ended_delivery_state check (case state
        when 'delivered' then read
        when 'failed' then last_error is not null
        else state in ('stored', 'canceled') end)
) with (autovacuum_vacuum_scale_factor = 0.05, autovacuum_analyze_scale_factor = 0.2);

create index ended_delivery_recipient on ended_delivery (recipient_id, id, sender_id, state);
create index ended_delivery_sender on ended_delivery (sender_id, id);
create index ended_delivery_unread on ended_delivery (recipient_id, id, type) where not read;
create index ended_delivery_undelivered on ended_delivery (state, id) where state <> 'delivered';
create index ended_delivery_category on ended_delivery (category, id, recipient_id) where category is not null;
create index ended_delivery_thread on ended_delivery (thread_key, id) where thread_key is not null;

-- Views of one shape. A list reads the running, waiting and finished ones each in index order, and merges them.
create view unfinished_delivery as
select id, trigger_id, recipient_id, sender_id, thread_key, state, attempt, max_attempts, due_at, expires_at,
       null::timestamptz as ended_at, category, last_error, null::text as result, false as result_truncated,
       false as read, heard_at, type
from open_delivery;

create view running_delivery as select * from unfinished_delivery where state = 'running';

create view waiting_delivery as select * from unfinished_delivery where state <> 'running' and heard_at is null;

create view finished_delivery as
select id, trigger_id, recipient_id, sender_id, thread_key, state, attempt, max_attempts,
       null::timestamptz as due_at, null::timestamptz as expires_at, ended_at, category, last_error, result,
       result_truncated, read, null::timestamptz as heard_at, type
from ended_delivery;

create view delivery as select * from unfinished_delivery union all select * from finished_delivery;

-- Rows commit out of id order, so the feed is ordered by transaction and read only below the oldest open one.
create function feed_position() returns bigint
    language plpgsql stable as
$$
begin
    return pg_current_xact_id()::text::bigint + (select feed_offset from installation);
end
$$;

create function feed_horizon() returns bigint
    language sql stable
    return pg_snapshot_xmin(pg_current_snapshot())::text::bigint + (select feed_offset from installation);

-- The activity feed. An event with a start time is also the record of that attempt.
create table event (
    feed            bigint           not null,
    id              bigint generated always as identity (cache 1000),
    at              timestamptz      not null,
    started_at      timestamptz,
    delivery_id     uuid,
    agent_id        integer          not null,
    sender_id       integer,
    attempt         integer,
    serial          integer,
    type            text collate "C" not null,
    node            text,
    thread_key      text collate "C",
    next_attempt_at timestamptz,
    category        text collate "C",
    error           text,
    detail          text,
    primary key (feed, id)
) with (autovacuum_vacuum_scale_factor = 0.05, autovacuum_analyze_scale_factor = 0.2);

create index event_delivery on event (delivery_id);
create index event_agent on event (agent_id, feed, id);
create index event_sender on event (sender_id, feed, id);
create index event_type on event (type, feed, id) where type <> 'trigger_delivered';
create index event_thread on event (thread_key, feed, id) where thread_key is not null;
