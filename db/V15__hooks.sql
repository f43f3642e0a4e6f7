create table hook (
    name        text collate "C" primary key,
    spec        text   not null,
    -- The seats of the nodes whose rouse.yaml has it.
    declared_by uuid[] not null
);

-- What became of each hook's latest verified requests. It holds no bodies, and is written apart from their triggers.
create table hook_request (
    hook     text collate "C" not null references hook on delete cascade,
    at       timestamptz      not null,
    id       uuid             not null,
    event_id text,
    outcome  text             not null,
    primary key (hook, at, id)
);
