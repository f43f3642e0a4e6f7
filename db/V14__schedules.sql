create table schedule (
    name        text collate "C" primary key,
    spec        text    not null,
    -- The seats of the nodes whose rouse.yaml has it.
    declared_by uuid[]  not null,
    paused      boolean not null default false,
    -- The earliest tick that has neither run nor been recorded as skipped. It moves in the transaction that does either.
    next_at     timestamptz,
    last_run    text,
    last_error  text
);
create index schedule_due on schedule (next_at) where not paused;
