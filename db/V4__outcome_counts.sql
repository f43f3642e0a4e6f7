-- The activity feed summed by minute, so that the dashboard's chart never reads events.
create table outcome_count (
    minute    timestamptz primary key,
    delivered bigint      not null,
    retried   bigint      not null,
    failed    bigint      not null
);

-- The last event that has been counted.
create table outcome_mark (
    only_row boolean primary key default true check (only_row),
    feed     bigint  not null,
    event_id bigint  not null
);

insert into outcome_mark (feed, event_id) values (0, 0);
