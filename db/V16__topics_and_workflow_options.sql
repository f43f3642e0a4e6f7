alter table workflow
    add overlap         text not null default 'allow',
    add replaced_by     uuid,
    add output_template text,
    add output          text;

create index workflow_running_in_thread on workflow (starter_id, thread_key)
    where ended_at is null and thread_key is not null;

-- An index of agents' "subscribes". A topic is looked up by each of its prefixes, so other topics cost it nothing.
create table subscription (
    agent_id integer          not null references agent,
    -- As LIKE reads it.
    pattern  text collate "C" not null,
    -- What comes before its first wildcard.
    prefix   text collate "C" not null,
    primary key (agent_id, pattern)
);
create index subscription_prefix on subscription (prefix);

create index agent_deleted on agent (deleted_at) where deleted_at is not null;
