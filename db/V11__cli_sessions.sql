-- The session in which a coding CLI carries on: one for each thread, or for each delivery that has none.
create table cli_session (
    agent_id   integer          not null,
    -- The thread's key. A delivery without one has "delivery:" and its id, the thread in which it asks questions.
    scope      text collate "C" not null,
    fallback   boolean          not null,
    used_at    timestamptz      not null,
    -- When the thread was last started afresh. No session is told what came before.
    reset_at   timestamptz,
    -- The CLI and its directory, since the id means nothing to another.
    place      text,
    session_id text,
    -- The running totals of a CLI that counts its usage across resumes.
    totals     text,
    -- Its last turn was cut off, so the CLI may have counted more.
    behind     boolean          not null default false,
    -- Those of the thread's latest triggers that the session knows, with their outcomes.
    known      uuid[]           not null default '{}',
    primary key (agent_id, scope, fallback)
);
create index cli_session_used on cli_session (used_at);

create table attempt_session (
    delivery_id  uuid    not null,
    serial       integer not null,
    session_id   text    not null,
    denied_tools text[]  not null,
    primary key (delivery_id, serial)
);
