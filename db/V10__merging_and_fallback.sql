alter table open_delivery
    -- Names the newest delivery of a merged call, in that row too. They all run and retry together.
    add merged_into uuid,
    -- Its due time was moved, to let its thread fall silent first.
    add postponed   boolean not null default false,
    -- Its latest attempt went by the agent's fallback.
    add fallback    boolean not null default false;
alter table ended_delivery add merged_into uuid;
alter table event add merged_into uuid, add fallback boolean not null default false;

create index open_delivery_merged on open_delivery (merged_into) where merged_into is not null;
create index open_delivery_wake_up on open_delivery (recipient_id, sender_id, position, id)
    where size = 0 and thread_key is null and state = 'queued';

drop index open_delivery_thread_running;
create unique index open_delivery_thread_running on open_delivery (recipient_id, thread_key)
    where thread_key is not null and state = 'running' and coalesce(merged_into, id) = id;

create or replace view unfinished_delivery as
select id, trigger_id, recipient_id, sender_id, thread_key, state, attempt, max_attempts, due_at, expires_at,
       null::timestamptz as ended_at, category, last_error, null::text as result, false as result_truncated,
       false as read, heard_at, type, nullif(merged_into, id) as merged_into
from open_delivery;

create or replace view running_delivery as select * from unfinished_delivery where state = 'running';

create or replace view waiting_delivery as
select * from unfinished_delivery where state <> 'running' and heard_at is null;

create or replace view finished_delivery as
select id, trigger_id, recipient_id, sender_id, thread_key, state, attempt, max_attempts,
       null::timestamptz as due_at, null::timestamptz as expires_at, ended_at, category, last_error, result,
       result_truncated, read, null::timestamptz as heard_at, type, merged_into
from ended_delivery;

create or replace view delivery as select * from unfinished_delivery union all select * from finished_delivery;
