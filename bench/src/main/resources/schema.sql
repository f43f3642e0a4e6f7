-- The peer's table, with the columns that db-scheduler reads and the two indexes that it advises.
-- Its third index serves priorities, which are off here, so it would only slow the writes.
create table scheduled_tasks (
    task_name            text,
    task_instance        text,
    version              bigint      not null,
    execution_time       timestamptz not null,
    picked               boolean     not null,
    picked_by            text,
    last_heartbeat       timestamptz,
    last_success         timestamptz,
    last_failure         timestamptz,
    consecutive_failures integer,
    priority             smallint,
    task_data            bytea,
    primary key (task_name, task_instance)
);
create index on scheduled_tasks (execution_time);
create index on scheduled_tasks (last_heartbeat);
