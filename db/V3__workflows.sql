create table workflow (
    id                 uuid             primary key,
    created_at         timestamptz      not null,
    ended_at           timestamptz,
    -- When it has something to do although no delivery has ended: its start, a timer, or more to post.
    due_at             timestamptz,
    starter_id         integer          not null,
    hops               integer          not null,
    round              integer          not null default 1,
    continued_failures integer          not null default 0,
    state              text collate "C" not null default 'running',
    source_id          text collate "C",
    name               text,
    thread_key         text,
    traceparent        text,
    errors             text             not null default '[]',
    tasks              text             not null,
    input              text,
    constraint workflow_state check (case state
        when 'running' then ended_at is null
        else state in ('completed', 'failed', 'canceled') and ended_at is not null and due_at is null end)
);
create unique index workflow_source on workflow (starter_id, source_id) where source_id is not null;
create index workflow_starter on workflow (starter_id, id);
create index workflow_by_state on workflow (state, id);
create index workflow_due on workflow (due_at) where due_at is not null;
create index workflow_ended on workflow (ended_at) where ended_at is not null;

-- A task has a row once it has begun. Its counts spare each step a look at all its instances.
create table workflow_task (
    workflow_id uuid             not null references workflow on delete cascade,
    id          text collate "C" not null,
    state       text             not null check (state in ('running', 'completed', 'skipped', 'failed', 'canceled')),
    continues   boolean          not null,
    instances   integer          not null,
    -- No instance below this index is pending.
    next_index  integer          not null,
    running     integer          not null,
    done        integer          not null,
    continued   integer          not null,
    until       timestamptz,
    primary key (workflow_id, id),
    constraint workflow_task_counts check (running >= 0 and running + done <= instances)
);

-- One for an agent task, or one for each item of its for_each.
create table workflow_instance (
    workflow_id uuid             not null references workflow on delete cascade,
    task        text collate "C" not null,
    index       integer          not null,
    delivery_id uuid,
    state       text             not null,
    item        text,
    -- The result of a continued failure. Any other result stays with the delivery.
    failure     text,
    primary key (workflow_id, task, index),
    constraint workflow_instance_state check (case state
        when 'running' then delivery_id is not null
        else state in ('pending', 'completed', 'skipped', 'failed', 'canceled') end)
);
create unique index workflow_instance_delivery on workflow_instance (delivery_id) where delivery_id is not null;

create view instance_outcome as
select i.workflow_id, i.task, i.index, i.state, i.delivery_id, d.attempt, d.max_attempts, d.last_error,
       i.failure is not null as continued,
       coalesce(i.failure, case when i.state = 'completed' then d.result end) as result
from workflow_instance as i
    left join lateral (select attempt, max_attempts, last_error, result
                       from delivery where id = i.delivery_id limit 1) as d on true;

-- Deliveries that have ended, until their workflow takes note. A foreign key would have outcomes lock the workflow.
create table workflow_arrival (
    workflow_id uuid not null,
    delivery_id uuid not null,
    primary key (workflow_id, delivery_id)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

create index trigger_workflow on trigger (workflow_id) where workflow_id is not null;
